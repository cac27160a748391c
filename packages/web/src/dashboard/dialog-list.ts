// The dialogs that an address asks for.

import { dialogsInCell } from '@dialometer/pipeline/audit/audit-judges';
import type { DialogKind } from '@dialometer/pipeline/report/browse';
import { listDialogs, WordSearch } from '@dialometer/pipeline/report/find-dialogs';
import { periodOf } from '@dialometer/pipeline/scope/period';
import type { DialogQuery } from '../report/links.ts';
import { dateIn } from './choices.ts';
import { diagnosisOf, scoresOf } from './results.ts';
import { numberIn, type Visit } from './visit.ts';

export const KINDS: Record<DialogKind, string> = {
  bad: 'Bad',
  good: 'Good',
  disputed: 'Disputed',
  human: 'By people',
  model: 'By the model',
  settled: 'Settled by you',
  gold: 'Gold',
};

export function dialogQueryOf({ query }: Visit): DialogQuery {
  const { system, kind, field, value, lacks, spot, reason, taskOf, people, judge } = query;
  const asGiven = { system, kind, field, value, lacks, spot, reason, taskOf, people, judge };
  const text = query.text?.trim() || undefined;
  return { ...asGiven, text, first: dateIn(query.first), last: dateIn(query.last) };
}

/** What narrows the list besides the fields of the search form, in words. */
export function conditionsOf(query: DialogQuery): string[] {
  const { field, value = '', lacks, first, last, spot, reason, taskOf, people, judge } = query;
  return [
    spot,
    field && (lacks ? `No ${field}` : `${field} is “${value}”`),
    first && (last === first ? `On ${first}` : `From ${first} to ${last}`),
    reason && `The judge’s reason has “${reason}”`,
    taskOf && 'One task',
    judge && `People say ${people}, the judge ${judge}`,
  ].flatMap((condition) => condition || []);
}

/** Worst first, and before any search for words. */
export function listFor(visit: Visit): Promise<number[]> {
  const { workspace, scope, live, choices } = visit;
  const { text, ...query } = dialogQueryOf(visit);
  const { system, field, value = '', lacks, first, last, taskOf } = query;
  return live.kept(['list', query, choices.since, choices.until], async () =>
    listDialogs(workspace, scope, {
      system,
      kind: (Object.keys(KINDS) as DialogKind[]).find((kind) => kind === query.kind),
      slice: field === undefined ? undefined : { field, value: lacks ? null : value },
      periods: [choices, { since: first, until: last }].map((one) =>
        periodOf(workspace.settings, one),
      ),
      taskOf: numberIn(taskOf),
      rowIds: await foundBy(visit, query),
    }),
  );
}

export function searchFor(visit: Visit, text: string): Promise<WordSearch> {
  const { workspace, scope, live, choices } = visit;
  const make = async () => new WordSearch(workspace, scope, await listFor(visit), text);
  return live.kept(['search', dialogQueryOf(visit), choices.since, choices.until], make);
}

async function foundBy(visit: Visit, { system, spot, reason, people, judge }: DialogQuery) {
  if (judge !== undefined) {
    const cell = { isGood: people === 'good', passes: judge === 'good' };
    return dialogsInCell(
      visit.workspace,
      visit.scope,
      await scoresOf(visit, { mayBeStale: true }),
      cell,
    );
  }
  if (spot === undefined && reason === undefined) return undefined;
  const { spots, judgeReasons } = await diagnosisOf(visit, { mayBeStale: true });
  const found = [
    ...spots.filter(({ name }) => name === spot),
    ...judgeReasons.filter(({ words }) => words[0] === reason),
  ];
  return found
    .filter((one) => one.system === (system ?? one.system))
    .flatMap(({ rowIds }) => rowIds);
}
