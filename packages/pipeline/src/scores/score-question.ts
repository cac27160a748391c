import { groupBy } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import { isScaled, type Question, subjectOf } from '@dialometer/core/questionnaire';
import { type Scale, scaleOf } from '@dialometer/core/scale';
import { runsAgainstWording } from '@dialometer/core/scale-direction';
import { differencesOf, rankingOf, type ScoredSystem } from './comparisons.ts';
import type { Population, ScoredDialog } from './population.ts';
import { scorePreferences } from './preferences.ts';
import type { ReleaseOptions } from './release-check.ts';
import { bySystem, inOrder, scorerOf } from './scorer.ts';
import { type QuestionScores, type Score, type SliceScore, YES_OR_NO } from './system-scores.ts';
import { valuesOf } from './weights.ts';

const MOST_VALUES = 200;

/** A stored questionnaire can predate the check of its direction, and would name the wrong winner. */
export function scoredScale(question: Question): Scale | undefined {
  if (question.type === 'pointer' || question.type === 'preference') return YES_OR_NO;
  const scale = scaleOf(question);
  return scale && isScaled(question) && !runsAgainstWording(question, scale) ? scale : undefined;
}

export function scoreQuestion(
  question: Question,
  dialogs: readonly ScoredDialog[],
  options: ReleaseOptions = {},
): QuestionScores {
  const about = subjectOf(question);
  if (about === 'pair') return scorePreferences(question.id, dialogs, options);
  const scale = scoredScale(question) ?? null;
  const { systems, overall } = scoreEachSystem(dialogs, scale ?? undefined);
  const allPairs = differencesOf(systems, scale);
  return {
    id: question.id,
    ...(about === 'turn' && { about }),
    scale,
    usesModel: dialogs.some(({ pGood }) => pGood !== undefined),
    overall: overall().score,
    systems: systems.map(({ system, score }) => ({ system, ...score })),
    differences: options.baseline === undefined ? allPairs : differencesOf(systems, scale, options),
    ranking: rankingOf(systems, scale, allPairs),
  };
}

/** What `scoreQuestion` gives where nobody was asked, without a look at each of the same dialogs. */
export function scoreUnasked(
  question: Question,
  { overall, systems }: QuestionScores,
): QuestionScores {
  const none = scoreQuestion(question, []);
  const scoreOf = ({ dialogs }: Score): Score => ({
    ...none.overall,
    dialogs,
    unreached: none.about === 'pair' ? 0 : dialogs,
  });
  return {
    ...none,
    overall: scoreOf(overall),
    systems: systems.map((own) => ({ system: own.system, ...scoreOf(own) })),
    ranking: systems.map(({ system }) => ({ system, rank: { low: 1, high: systems.length } })),
  };
}

export function scoreEachSystem(dialogs: readonly ScoredDialog[], scale: Scale | undefined) {
  const groups = inOrder(bySystem(dialogs));
  const scorer = scorerOf(
    groups.map(([, own]) => own),
    scale,
  );
  const systems = groups.map(([system, own]): ScoredSystem => ({ system, ...scorer(own) }));
  return { systems, overall: () => scorer(dialogs) };
}

/** Refuses a field that cannot be sliced by. Dialogs that weigh nothing are in no slice. */
export function requireFewValues(population: Population, field: string): void {
  const seen = new Set<string | null>();
  const isOneTooMany = (value: string | null, index: number) =>
    population.weights?.[index] !== 0 && seen.add(value).size > MOST_VALUES;
  if (!valuesOf(population, field).some(isOneTooMany)) return;
  throw new DialometerError('refused', `Field "${field}" has more than ${MOST_VALUES} values`, {
    remedy: 'Slice by a field with fewer values: each slice needs rated dialogs of its own.',
  });
}

/** For each value of the field: all systems together and then, if there are several, each one. */
export function slicesOf(
  population: Population,
  dialogs: readonly ScoredDialog[],
  scale: Scale | undefined,
  field: string,
): SliceScore[] {
  const values = valuesOf(population, field);
  const byValue = groupBy(dialogs, ({ index }) => values[index] ?? null);
  const slices = inOrder(byValue).map(([value, all]) => ({
    value,
    all,
    own: inOrder(bySystem(all)),
  }));
  const scorer = scorerOf(
    slices.flatMap(({ own }) => own.map(([, part]) => part)),
    scale,
  );
  const severalSystems = dialogs.some(({ system }) => system !== dialogs[0]?.system);
  return slices.flatMap(({ value, all, own }) =>
    [[null, all] as const, ...(severalSystems ? own : [])].map(([system, part]) => ({
      field,
      value,
      system,
      ...scorer(part).score,
    })),
  );
}
