import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commandGroups } from '@dialometer/cli/program';
import { checkQuestionnaire } from '@dialometer/core/check-questionnaire';
import { packageRoot } from '@dialometer/core/installation';
import { expect, test } from 'vitest';
import { COMMAND_REFERENCE_FILE, commandReference } from '../scripts/support/command-reference.ts';
import { complaintAbout, shellWords } from './support/documented-commands.ts';

const read = (file: string) => readFileSync(join(packageRoot, file), 'utf8');
const docs = readdirSync(join(packageRoot, 'docs')).filter((name) => name.endsWith('.md'));
const pages = ['README.md', ...docs.map((name) => `docs/${name}`)];
const commands = Object.values(commandGroups).flat();
const nameOf = ({ usage }) => usage.split(' ')[0];

test('the command line complains of an option that it does not have', () => {
  expect(complaintAbout(['status', '--nonsense'])).toHaveLength(1);
});

test.each(commands.map((command) => [nameOf(command), command]))(
  '%s has an example and a pnpm script',
  (name, { examples }) => {
    expect(examples.length).toBeGreaterThan(0);
    expect(examples.map(shellWords).flatMap(complaintAbout)).toEqual([]);
    expect(JSON.parse(read('package.json')).scripts[name]).toBe(`node scripts/run.js ${name}`);
  },
);

test('the command reference is what the definitions give', () => {
  expect(
    readFileSync(COMMAND_REFERENCE_FILE, 'utf8'),
    'Run pnpm tsx scripts/generate-commands.ts',
  ).toBe(commandReference());
});

test.each(pages)('every link in %s leads somewhere', (page) => {
  const anchorsOf = (file: string) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, path, anchor]) => {
      const file = path ? join(dirname(page), path) : page;
      return !existsSync(join(packageRoot, file)) || (anchor && !anchorsOf(file).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the README lists every page', () => {
  expect(docs.filter((name) => !read('README.md').includes(`(docs/${name})`))).toEqual([]);
});

test('the questionnaire that the docs show is valid', () => {
  const [, example] = /```json\n(.*?)```/s.exec(read('docs/questionnaires.md'));
  expect(checkQuestionnaire(JSON.parse(example)).target).toBe('solved');
});
