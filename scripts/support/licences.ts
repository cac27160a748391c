import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '@dialometer/core/collections';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

/** Writes the notices that licences ask for: of the packages that esbuild bundled, and of `others`. */
export function writeLicences(metafile: string, out: string, others: readonly string[]): void {
  const { inputs } = JSON.parse(readFileSync(metafile, 'utf8'));
  const folders = new Set([
    ...Object.keys(inputs).flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []),
    ...others.map((name) => join('node_modules', name)),
  ]);
  const packages = groupBy(folders, noticeIn);
  const sections = Array.from(
    packages,
    ([notice, own]) => `${own.map(nameOf).join(', ')}\n\n${notice}`,
  );
  writeFileSync(out, sections.join(`\n${'-'.repeat(80)}\n`));
  rmSync(metafile);
}

function manifestIn(folder: string): { name: string; license: string } {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}

const nameOf = (folder: string) => manifestIn(folder).name;

function noticeIn(folder: string): string {
  const files = readdirSync(folder).filter((name) => /^(licen[cs]e|notice)/i.test(name));
  const texts = files.map((name) => readFileSync(join(folder, name), 'utf8'));
  return [`Licence: ${manifestIn(folder).license}`, ...texts].join('\n\n');
}
