import { expect, test } from 'vitest';
import { csvLine, withoutFormulaGuard } from './csv.ts';

test.each(['=1+1', '+1+1', '-1+1', '@SUM(A1)', "'=1"])('keeps %s as text, reversibly', (cell) => {
  expect(csvLine([cell])).toBe(`'${cell}\n`);
  expect(withoutFormulaGuard(`'${cell}`)).toBe(cell);
});

test('quotes what any usual delimiter would split, and leaves numbers alone', () => {
  expect(csvLine([-2.5, '-3', null, 'a;=1', ' =1', 'say "hi"\n', ['x'], "'tis"])).toBe(
    `-2.5,-3,,"a;=1",' =1,"say ""hi""\n","[""x""]",'tis\n`,
  );
});
