import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readBackup, writeBackup } from './backup-file.ts';

test("reads back text with Unicode's line separators, which JSON leaves unescaped", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'dialometer-backup-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'backup.jsonl.gz');
  const page = {
    table: 'transcripts',
    columns: ['turns'],
    rows: [['a\u2028b\u2029é'.repeat(9000)]],
  };
  async function* pages() {
    yield page;
  }
  await writeBackup(file, { migrations: [], sequences: {}, settings: null, pages: pages() });

  const read = [];
  for await (const one of (await readBackup(file)).pages) read.push(one);
  expect(read).toEqual([page]);
});
