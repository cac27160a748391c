import { increment, sumOf } from '@dialometer/core/collections';
import { contentWordsOf } from './words.ts';

/** Why a judge called a dialog bad, masked. */
export interface JudgeReason {
  readonly rowId: number;
  readonly text: string;
}

export interface ReasonGroup {
  /** The words that its reasons share most. */
  readonly words: readonly string[];
  /** The most typical of them. */
  readonly reason: string;
  readonly rowIds: readonly number[];
}

const MOST_GROUPS = 6;
const FEWEST_REASONS = 3;
/** A word in more of the reasons than this is the judge's way of speaking. */
const COMMONEST_WORD = 0.8;
const WORDS_OF_A_GROUP = 3;

/** Takes the reasons with the commonest word, and again among the rest. Largest first. */
export function groupReasons(reasons: readonly JudgeReason[]): ReasonGroup[] {
  const all = reasons.map((reason) => ({ ...reason, words: new Set(contentWordsOf(reason.text)) }));
  const countsIn = (some: typeof all) => {
    const counts = new Map<string, number>();
    for (const { words } of some) {
      for (const word of words) increment(counts, word);
    }
    return counts;
  };
  const overall = countsIn(all);
  const commonest = (counts: Map<string, number>) => [...counts].sort((a, b) => b[1] - a[1]);
  const isTelling = ([word]: [string, number]) =>
    (overall.get(word) ?? 0) <= COMMONEST_WORD * all.length;

  const groups: ReasonGroup[] = [];
  for (let open = all; groups.length < MOST_GROUPS; ) {
    const counts = commonest(countsIn(open)).filter(([, count]) => count >= FEWEST_REASONS);
    // Where all the reasons say the same, that is the one group.
    const [word] = counts.find(isTelling) ?? (groups.length === 0 ? (counts[0] ?? []) : []);
    if (word === undefined) break;
    const own = open.filter(({ words }) => words.has(word));
    const within = countsIn(own);
    const ownWords = commonest(within)
      .filter(
        ([one, count]) => one !== word && count > Math.max(own.length, overall.get(one) ?? 0) / 2,
      )
      .map(([one]) => one);
    const typicality = ({ words }: (typeof all)[number]) =>
      sumOf(words, (one) => within.get(one) ?? 0) / (words.size + 1);
    groups.push({
      words: [word, ...ownWords].slice(0, WORDS_OF_A_GROUP),
      reason: own.reduce((a, b) => (typicality(b) > typicality(a) ? b : a)).text,
      rowIds: own.map(({ rowId }) => rowId),
    });
    open = open.filter(({ words }) => !words.has(word));
  }
  return groups;
}
