import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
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

test("a killed writer's draft goes with the next write, and a living one's stays", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'dialometer-atomic-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { pid: ended } = spawnSync(process.execPath, ['--version']);
  async function* slowly() {
    yield 'half';
    const [own] = readdirSync(folder);
    writeFileSync(join(folder, own.replace(`_${process.pid}-`, `_${ended}-`)), 'abandoned');
    expect(readdirSync(folder)).toHaveLength(2);
    await writeFileAtomically(join(folder, 'other.csv'), 'whole');
    expect(readdirSync(folder).sort()).toEqual([own, 'other.csv']);
  }
  await writeFileAtomically(join(folder, 'out.csv'), slowly());
  expect(readdirSync(folder).sort()).toEqual(['other.csv', 'out.csv']);
});
