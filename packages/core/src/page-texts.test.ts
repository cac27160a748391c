import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { localisationProblems, pageText } from './page-texts.ts';

const folder = new URL('../../../schemas/page-texts/', import.meta.url);

test.each(readdirSync(folder))('%s has the placeholders of the English texts', (file) => {
  const texts = JSON.parse(readFileSync(new URL(file, folder), 'utf8'));
  expect([...localisationProblems({ texts })]).toEqual([]);
});

test('a text comes from the questionnaire, else its language, else English', () => {
  const values = { number: 1, count: '$&' };
  const texts = { step: '{number}/{count}' };
  expect(pageText({ language: 'de', texts }, 'step', values)).toBe('1/$&');
  expect(pageText({ language: 'DE-ch', texts }, 'finish')).toBe('Abschließen');
  expect(pageText({ language: 'it' }, 'finish')).toBe('Finish');
});

test.each([
  [{ language: 'German' }, 'language "German" is not a tag such as de or pt-BR'],
  [{ language: 'de_DE' }, 'language "de_DE" is not a tag such as de or pt-BR'],
  [{ texts: { nxt: 'On' } }, "texts.nxt is not one of the page's texts"],
  [{ texts: { attentionCheck: 'Choose {lable}' } }, 'texts.attentionCheck must hold {label}'],
])('%j is refused', (localised, problem) => {
  expect([...localisationProblems(localised)]).toEqual([problem]);
});
