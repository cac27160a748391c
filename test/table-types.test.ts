import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { TABLE_TYPES_FILE, tableTypes } from '../scripts/support/table-types.ts';

it('has the table types that the migrations give', async () => {
  expect(readFileSync(TABLE_TYPES_FILE, 'utf8'), 'Run pnpm tsx scripts/generate-tables.ts').toBe(
    await tableTypes(),
  );
});
