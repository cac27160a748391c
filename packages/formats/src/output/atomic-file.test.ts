import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFileAtomically } from './atomic-file.ts';

test('a failed write leaves the older file and nothing else, and a good one keeps its mode', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'dialometer-atomic-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'out.csv');
  await writeFileAtomically(file, 'old', { mode: 0o600 });
  function* failing() {
    yield 'half';
    throw new Error('no more');
  }
  await expect(writeFileAtomically(file, failing())).rejects.toThrow('no more');
  expect([readdirSync(folder), readFileSync(file, 'utf8')]).toEqual([['out.csv'], 'old']);

  await writeFileAtomically(file, ['n', 'ew']);
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['new', 0o600]);
});
