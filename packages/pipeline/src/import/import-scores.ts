import { advice, option, type Text } from '@dialometer/core/advice';
import { chunks, sumOf } from '@dialometer/core/collections';
import { DialometerError, invalid, type Place } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import type { ImportLog } from '@dialometer/formats/input/import-log';
import type { Found } from '@dialometer/formats/input/read-files';
import { type OutsideScoreRow, readScores } from '@dialometer/formats/ratings/outside-scores';
import { analyze } from '@dialometer/store/bulk';
import { type Corpus, claimCorpus } from '@dialometer/store/corpora';
import { atomically, type Database } from '@dialometer/store/database';
import {
  type OutsideScore,
  putOutsideScores,
  storedValues,
} from '@dialometer/store/outside-scores';
import { resolveCorpus } from '../scope/choose.ts';
import { type Abortable, abortable, type Workspace } from '../workspace/workspace.ts';
import {
  type InputOptions,
  type InputReport,
  type Items,
  nothingFound,
  numbered,
  reportOn,
  startReading,
  withIdPrefix,
} from './input.ts';
import { withKnownDialogs } from './known-dialogs.ts';
import { PAGE_ROWS, pagesOf } from './pages.ts';

export interface ImportScoresOptions extends InputOptions, Abortable {
  /** In place of `files`. */
  readonly scores?: Items<OutsideScoreRow>;
  readonly corpus?: string;
  /** Let a new value take the place of a stored one, where the default is a conflict. */
  readonly replace?: boolean;
}

export interface ImportedScores extends InputReport {
  readonly corpus: string;
  readonly names: string[];
  readonly added: number;
  readonly replaced: number;
  readonly alreadyHad: number;
}

type PlacedScore = OutsideScore & { readonly place: Place };

/** Most scores have one part, and a map for each of a million would fill the memory. */
type ScoreInParts = PlacedScore & {
  readonly part: string;
  otherParts: Map<string, number> | undefined;
};

/** Stores scores from elsewhere, such as an LLM judge's, as features. They are never ratings. */
export async function importScores(
  opened: Workspace,
  options: ImportScoresOptions,
): Promise<ImportedScores> {
  const workspace = abortable(opened, options);
  const corpus = await resolveCorpus(workspace, options.corpus);
  const reading = startReading(options, workspace.reporter);
  const rows = options.scores
    ? numbered('scores', options.scores)
    : readScores(options.files ?? [], reading);
  const counts = await storeOutsideScores(workspace.db, corpus, prefixed(rows, reading), reading);
  if (counts.names.length === 0) throw nothingFound('scores', reading);
  return { corpus: corpus.name, ...counts, ...reportOn(reading) };
}

async function* prefixed(rows: Items<Found<OutsideScoreRow>>, options: InputOptions) {
  for await (const { item, place } of rows) yield { item: withIdPrefix(item, options), place };
}

export async function storeOutsideScores(
  db: Database,
  corpus: Corpus,
  rows: Items<Found<OutsideScoreRow>>,
  { log, replace }: { readonly log: ImportLog; readonly replace?: boolean },
) {
  const scores = await scoresOfDialogs(db, corpus, rows, log);
  const counts = { added: 0, replaced: 0, alreadyHad: 0 };
  await atomically(db, async (db) => {
    await claimCorpus(db, corpus.name);
    for (const page of chunks(scores, PAGE_ROWS)) {
      const stored = await storedValues(db, page);
      const changes: PlacedScore[] = [];
      for (const [index, score] of page.entries()) {
        const old = stored[index];
        if (old === score.value) counts.alreadyHad++;
        else if (old == null || replace) {
          counts[old == null ? 'added' : 'replaced']++;
          changes.push(score);
        } else {
          const remedy = advice`Add ${option('replace')} to overwrite it.`;
          log.reject(conflict(score.name, remedy), score.place);
        }
      }
      await putOutsideScores(db, changes);
    }
  });
  if (counts.added > 0) await analyze(db, 'outsideScores');
  return { names: [...new Set(scores.map(({ name }) => name))], ...counts };
}

/** One for each dialog and name. */
async function scoresOfDialogs(
  db: Database,
  corpus: Corpus,
  rows: Items<Found<OutsideScoreRow>>,
  log: ImportLog,
): Promise<PlacedScore[]> {
  const scores: ScoreInParts[] = [];
  const byName = new Map<string, Map<number, ScoreInParts>>();
  for await (const page of pagesOf(rows, PAGE_ROWS)) {
    for (const { item, place, rowId } of await withKnownDialogs(db, corpus, page, log)) {
      const { name, value, dialogId, part = dialogId } = item;
      const byDialog = byName.get(name) ?? new Map<number, ScoreInParts>();
      byName.set(name, byDialog);
      const score = byDialog.get(rowId);
      const earlier = score?.part === part ? score.value : score?.otherParts?.get(part);
      if (!Number.isFinite(value))
        log.reject(invalid(`${quoted(name)} is not a number`, 'Correct it.'), place);
      else if (!score) {
        const first = { dialogId: rowId, name, value, place, part, otherParts: undefined };
        byDialog.set(rowId, first);
        scores.push(first);
      } else if (earlier === undefined)
        score.otherParts = (score.otherParts ?? new Map()).set(part, value);
      else if (earlier === value) log.note('Scores that came twice were read once');
      else log.reject(conflict(name, 'Give one value for each dialog and name.'), place);
    }
  }
  return scores.map((score) => {
    if (!score.otherParts) return score;
    log.note('Dialogs got the mean of the scores of their traces or turns');
    // Sorted, so that the order of the rows cannot change the last digit.
    const values = [score.value, ...score.otherParts.values()].sort();
    return { ...score, value: sumOf(values, (value) => value) / values.length };
  });
}

function conflict(name: string, remedy: Text): DialometerError {
  return new DialometerError(
    'conflict',
    `this dialog has another value for ${quoted(name)} already`,
    { remedy },
  );
}
