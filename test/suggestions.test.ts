// Runs every command that an error, `status` or the dashboard suggests, just as it is shown.

import { once } from 'node:events';
import { builtInQuestionnaire } from '@dialometer/core/built-in-questionnaires';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { expect, onTestFinished, test } from 'vitest';
import { runCli, startCli } from './support/cli.ts';
import { shellWords } from './support/documented-commands.ts';
import { testWorkspace } from './support/workspace.ts';

const calls = [...simulatedDialogs({ count: 40, seed: 2 })];
const dialogs = calls.map(({ dialog }) => dialog);

function rate(workspace, corpus, id, count) {
  const questionnaire = builtInQuestionnaire(id);
  const ratings = calls.slice(0, count).map(({ dialog, trueRating: value }) => ({
    dialogId: dialog.id,
    raterId: 'ann',
    question: questionnaire.target,
    value,
  }));
  return importRatings(workspace, { corpus, questionnaire, ratings });
}

const situations = {
  'an empty workspace': { scopes: [[]], async fill() {} },
  'a workspace without ratings': {
    scopes: [[]],
    fill: (workspace) => importDialogs(workspace, { dialogs }),
  },
  'two corpora and two questionnaires': {
    scopes: [
      ['--corpus', 'support calls', '--questionnaire', 'task-success'],
      ['--corpus', 'other'],
    ],
    async fill(workspace) {
      for (const corpus of ['support calls', 'other'])
        await importDialogs(workspace, { corpus, dialogs });
      await rate(workspace, 'support calls', 'task-success', 20);
      await rate(workspace, 'support calls', 'overall-quality', 1);
    },
  },
};

const FAILING_EARLY = ['systems:score', 'labels:verdicts', 'ssl:predict', 'hits:collect'];
const unescaped = (html) =>
  html.replaceAll('&#39;', "'").replaceAll('&quot;', '"').replaceAll('&amp;', '&');
const suggestedIn = (text) =>
  Array.from(text.matchAll(/(?:`|: |<code>)dialometer ([^`(<\n]*)/g), ([, line]) =>
    unescaped(line).trim(),
  );

async function dashboardSuggestions(workspace, scopes) {
  const server = startCli(workspace, ['serve', '--port', '0', '--json']);
  try {
    const { dashboard } = JSON.parse((await once(server.stdout, 'data'))[0]);
    const pages = [];
    for (const [, corpus, , questionnaire] of scopes) {
      for (const page of ['', 'weak-spots', 'trust', 'raters', 'batches']) {
        const scope = new URLSearchParams({
          corpus: corpus ?? '',
          questionnaire: questionnaire ?? '',
        });
        pages.push(await (await fetch(`${dashboard.replace('/?', `/${page}?`)}&${scope}`)).text());
      }
    }
    return pages.flatMap(suggestedIn);
  } finally {
    server.kill();
    await once(server, 'exit');
  }
}

test.each(Object.keys(situations))('every suggestion works in %s', async (situation) => {
  const { scopes, fill } = situations[situation];
  const workspace = await testWorkspace();
  onTestFinished(workspace.close);
  await fill(workspace);

  const suggestions = new Set();
  const asked = scopes.flatMap((scope) =>
    FAILING_EARLY.map((command) => [
      command,
      ...(command.startsWith('hits') ? scope.slice(0, 2) : scope),
    ]),
  );
  for (const args of [['status'], ...asked]) {
    const { stdout, stderr } = await runCli(workspace, args);
    expect(stderr).not.toMatch(/\w+\(\{|\w+\(\)`/);
    for (const line of suggestedIn(args[0] === 'status' ? stdout : stderr)) suggestions.add(line);
  }
  const shown = await dashboardSuggestions(workspace, scopes);
  expect(shown).not.toEqual([]);
  await workspace.db.destroy();

  for (const line of new Set([...suggestions, ...shown])) {
    // Each runs on a copy, so that none relies on another.
    const copy = await testWorkspace('embedded', workspace.directory);
    const files = {
      'corpus:import': copy.write('more.jsonl', JSON.stringify(dialogs[0])),
      'ratings:import': copy.write('more.csv', `dialog_id,rater_id,value\n${dialogs[30].id},bo,4`),
    };
    const words = shellWords(line);
    expect(words, line).toContain(workspace.directory);
    const local = { [workspace.directory]: copy.directory, FILE: files[words[0]] };
    const args = words.map((word) => local[word] ?? word);
    const { stderr, exitCode } = await runCli({ ...copy, cwd: copy.directory }, args);
    await copy.close();
    expect(exitCode, `${line}\n${stderr}`).toBe(0);
  }
});
