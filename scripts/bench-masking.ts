// What masking lets through, how much it changes, and how long it takes.
// Usage: pnpm tsx scripts/bench-masking.ts DATA [--changes]
// DATA has corpora/NAME/dialogs.jsonl. --changes prints a random 200 changes in the chats, to read.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sumOf } from '@dialometer/core/collections';
import type { Dialog } from '@dialometer/core/dialog';
import { percent } from '@dialometer/core/phrases';
import { seededRandom } from '@dialometer/core/random';
import { createMasker } from '@dialometer/crowd/masking/masker';
import { shownDialog } from '@dialometer/crowd/masking/shown-turns';
import { countWords } from '@dialometer/ssl/turn-measures';
import { cpuTimed, dataFolderIn, printTable } from './support/bench.ts';

const args = process.argv.slice(2);
const dataFolder = dataFolderIn(args);

const CHATS = ['dstc9', 'crs-arena', 'ieval'];
const TURNS = 20;

function corpusOf(name: string) {
  const lines = readFileSync(join(dataFolder, 'corpora', name, 'dialogs.jsonl'), 'utf8');
  const dialogs: Dialog[] = lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return { dialogs, systems: [...new Set(dialogs.flatMap(({ system }) => system ?? []))] };
}

/** By τ-bench's own schema, and without any of the code that is being checked. */
function privateValues({ turns }: Dialog): Set<string> {
  const values = new Set<string>();
  const keys = /^(?:first_name|last_name|dob|address[12]|zip|email|last_four)$/;
  for (const { text, tool } of turns) {
    if (tool?.phase !== 'result' || !/^[[{]/.test(text)) continue;
    JSON.parse(text, (key, value) => {
      if (keys.test(key)) values.add(String(value));
      if (key === 'dob') for (const date of spellingsOf(value)) values.add(date);
      return value;
    });
  }
  return values;
}

function spellingsOf(date: string): string[] {
  return ['en-US', 'en-GB'].flatMap((locale) =>
    ([{ dateStyle: 'long' }, { dateStyle: 'medium' }, {}] as const).map((style) =>
      new Date(date).toLocaleDateString(locale, { ...style, timeZone: 'UTC' }),
    ),
  );
}

function leaks(): string {
  const { dialogs, systems } = corpusOf('tau-airline');
  let held = 0;
  const leaked = dialogs.flatMap((dialog) => {
    const views = [
      { turns: dialog.turns },
      shownDialog(dialog, createMasker({}, systems), { instructions: true }),
      shownDialog(dialog, createMasker()),
    ].map(({ turns }) => turns.map(({ text }) => text).join('\n'));
    return [...privateValues(dialog)].flatMap((value) => {
      const pattern = new RegExp(`(?<![a-z\\d])${value.replace(/\W/g, '\\$&')}(?![a-z\\d])`, 'i');
      const [stored, ...shown] = views.map((view) => pattern.test(view));
      held += Number(stored);
      return shown.includes(true) ? `\n  ${dialog.id}: ${value}` : [];
    });
  });
  return `tau-airline: ${leaked.length} of ${held} private values reach a rater or a report${leaked.join('')}`;
}

const changes: string[] = [];
const rows = [...CHATS, 'chat-eval', 'llm-rubric', 'dstc2', 'tau-airline'].map((name) => {
  const { dialogs, systems } = corpusOf(name);
  const masker = createMasker({}, systems);
  let [words, changed] = [0, 0];
  for (const dialog of dialogs) {
    const { turns, hidden } = shownDialog(dialog, masker);
    words += sumOf(dialog.turns, (turn) =>
      turn.speaker === 'instruction' ? 0 : countWords(turn.text),
    );
    changed += sumOf(hidden, ({ found }) => countWords(found));
    if (!CHATS.includes(name) || turns.length === 0) continue;
    for (const { found, placeholder, text } of hidden) {
      const at = text.indexOf(placeholder);
      changes.push(`${found} → ${JSON.stringify(text.slice(Math.max(0, at - 40), at + 40))}`);
    }
  }
  const times = dialogs
    .filter(({ turns }) => turns.length >= TURNS)
    .slice(0, 200)
    .map((dialog) => ({ ...dialog, turns: dialog.turns.slice(0, TURNS) }))
    .map((dialog) => 1000 * cpuTimed(() => shownDialog(dialog, createMasker({}, systems))).seconds)
    .sort((a, b) => a - b);
  const timeAt = (share: number) => times[Math.ceil(share * times.length) - 1]?.toFixed(1) ?? '-';
  return [name, words, percent(changed / words, 3), timeAt(0.5), timeAt(0.99)];
});

console.log(leaks());
const head = ['Corpus', 'Words', 'Changed', `CPU ms for ${TURNS} turns, median`, '99th percentile'];
printTable(head, rows);
if (args.includes('--changes')) console.log(seededRandom(1).sample(changes, 200).join('\n'));
