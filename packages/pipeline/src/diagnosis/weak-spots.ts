import { groupBy } from '@dialometer/core/collections';
import type { MaskingSettings } from '@dialometer/core/settings';
import { createMasker } from '@dialometer/crowd/masking/masker';
import { criticalValue, differenceOf } from '@dialometer/stats/estimates/intervals';
import { shortfallDeviance } from '@dialometer/stats/estimates/likelihood-ratio';
import type { SampleMean } from '@dialometer/stats/estimates/sample-mean';
import { isRated } from '../scores/population.ts';
import { bySystem, inOrder, scorerOf } from '../scores/scorer.ts';
import type { Figure } from '../scores/system-scores.ts';
import { type Candidate, type Finding, searchTraits, similarTraits } from './search.ts';
import { type GoodScale, goodnessOf, type SearchedDialog, weightOf } from './searched-dialogs.ts';
import { TraitNamer } from './trait-names.ts';
import {
  keyOf,
  replyReader,
  standingTraits,
  type Trait,
  type TraitKind,
  traitsOfTurns,
} from './traits.ts';

/** Something that some of a system's dialogs have in common, and with which they go badly. */
export interface WeakSpot {
  readonly system: string;
  /** Masked. */
  readonly name: string;
  readonly kind: TraitKind;
  /** Other names for much the same dialogs. */
  readonly also: readonly string[];
  /** Estimated where only a sample was searched, and for what raters tagged. */
  readonly dialogs: number;
  /** Those of them in the rated random sample. */
  readonly sampled: number;
  readonly goodShare: Figure;
  /** Of the system's other dialogs. */
  readonly goodShareElsewhere: Figure;
  /** How many more of its dialogs are bad than would be without it. A dialog counts once, apart from tags. */
  readonly badDialogs: number;
  /** Its three clearest failures, each with a masked line. */
  readonly examples: readonly { readonly id: string; readonly excerpt: string }[];
}

export interface FoundWeakSpot extends WeakSpot {
  /** By a random sample of ratings, allowing for all that was searched. */
  readonly isConfirmed: boolean;
  /** Finds it again in a dialog's turns. */
  readonly trait: Trait;
  /** The row ids of its searched dialogs, the clearest failures first. */
  readonly rowIds: readonly number[];
}

const FEWEST_DIALOGS = 5;
/** Words and replies that most dialogs have tell none apart. */
const COMMONEST_WORDING = 0.6;
const EXAMPLES = 3;
const MOST_ALIASES = 2;
const TOPIC = { words: 3, likeness: 0.25 };
/** So many dialogs must show a trait after masking. */
const NAMING_DIALOGS = 4;

/** One system's dialogs, or those of them that raters tagged, with the traits that they have. */
interface Search {
  readonly dialogs: readonly SearchedDialog[];
  readonly candidates: readonly Candidate[];
}

/** Most harmful first. `dialogsWith` gives the dialogs of every system that have a trait. */
export function findWeakSpots(
  dialogs: readonly SearchedDialog[],
  scale: GoodScale,
  masking?: MaskingSettings,
): { spots: FoundWeakSpot[]; dialogsWith(trait: Trait): Set<SearchedDialog> } {
  const standing = standingTraits(
    dialogs.map(({ dialog }) => dialog),
    masking,
  );
  const systems = inOrder(bySystem(dialogs)).map(([, own]) => own);
  const repliesOf = replyReader();
  const inLogs = systems.map((own) =>
    searchOf(own, ({ dialog }) => standing(dialog).concat(traitsOfTurns(dialog.turns, repliesOf))),
  );
  const inTags = systems.map((own) =>
    searchOf(own.filter(isMeasuredIn).map(standingForOthers), ({ tags = [] }) =>
      tags.map((value) => ({ kind: 'tag', value })),
    ),
  );
  const searches = [...inLogs, ...inTags];
  // Šidák's correction, shared equally among the kinds of trait and then among those of a kind.
  const testable = groupBy(
    searches.flatMap((search) => search.candidates.filter((one) => isTestable(search, one))),
    ({ kind }) => kind,
  );
  const testsFor = ({ kind }: Trait) => testable.size * (testable.get(kind)?.length ?? 0);
  const namer = new TraitNamer(createMasker(masking));

  const spots = searches.flatMap((search) => {
    const outcomes = search.dialogs.map((dialog) => {
      const isMeasured = isMeasuredIn(dialog);
      const good = isMeasured ? goodnessOf(dialog, scale) : dialog.pGood;
      return good === undefined ? undefined : { good, isMeasured };
    });
    return searchTraits(outcomes, search.candidates).flatMap((finding) => {
      const [name, ...also] = namesOf(search, finding, namer);
      const measured = measure(search, finding, scale, testsFor(finding));
      if (!name || measured.badDialogs < 1) return [];
      const own = worstFirst(at(search, finding.members), scale);
      const examples = own
        .slice(0, EXAMPLES)
        .map(({ dialog }) => ({ id: dialog.id, excerpt: namer.excerptOf(finding, dialog) }));
      const { system } = own[0] as SearchedDialog;
      const { kind, value } = finding;
      const rowIds = own.map(({ id }) => id);
      return { system, name, kind, also, ...measured, examples, trait: { kind, value }, rowIds };
    });
  });
  return {
    spots: spots.sort((a, b) => b.badDialogs - a.badDialogs),
    dialogsWith: (trait) =>
      new Set(
        inLogs.flatMap((search) => {
          const found = search.candidates.find((one) => keyOf(one) === keyOf(trait));
          return at(search, found?.members ?? []);
        }),
      ),
  };
}

const isWording = ({ kind }: Trait) => kind === 'topic' || kind === 'reply';

const isMeasuredIn = (dialog: SearchedDialog) => dialog.expansion > 0 && isRated(dialog);

/** Only rated dialogs can have tags, so each takes the weight of all that it was drawn for. */
function standingForOthers(dialog: SearchedDialog): SearchedDialog {
  return { ...dialog, weight: dialog.weight * dialog.expansion, expansion: 1, pGood: undefined };
}

function at({ dialogs }: Search, members: readonly number[]): SearchedDialog[] {
  return members.map((member) => dialogs[member] as SearchedDialog);
}

function worstFirst(dialogs: readonly SearchedDialog[], scale: GoodScale): SearchedDialog[] {
  return dialogs
    .map((dialog) => ({
      dialog,
      good: (goodnessOf(dialog, scale) ?? 0.5) + (dialog.pGood ?? 0) / 100,
    }))
    .sort((a, b) => a.good - b.good)
    .map(({ dialog }) => dialog);
}

function isTestable(search: Search, { members }: Candidate): boolean {
  return at(search, members).filter(isMeasuredIn).length >= FEWEST_DIALOGS;
}

function searchOf(
  dialogs: readonly SearchedDialog[],
  traitsOf: (dialog: SearchedDialog) => readonly Trait[],
): Search {
  const found: (Trait & { members: number[] })[] = [];
  const byKind = new Map<TraitKind, Map<string, number[]>>();
  dialogs.forEach((dialog, member) => {
    for (const { kind, value } of traitsOf(dialog)) {
      if (!byKind.has(kind)) byKind.set(kind, new Map());
      const byValue = byKind.get(kind) as Map<string, number[]>;
      const members = byValue.get(value);
      if (!members) {
        const trait = { kind, value, members: [member] };
        found.push(trait);
        byValue.set(value, trait.members);
      } else if (members.at(-1) !== member) members.push(member);
    }
  });
  const candidates = found.filter((trait) => {
    const most = (isWording(trait) ? COMMONEST_WORDING : 1) * dialogs.length;
    return trait.members.length >= FEWEST_DIALOGS && trait.members.length <= most;
  });
  return { dialogs, candidates };
}

function measure(search: Search, finding: Finding, scale: GoodScale, tests: number) {
  const inside = at(search, finding.members);
  const isInside = new Set(inside);
  const outside = search.dialogs.filter((dialog) => !isInside.has(dialog));
  const [own, rest] = [at(search, finding.own), at(search, finding.rest)];
  const [spot, elsewhere] = scored([inside, outside], scale);
  const sharesNone = own.length + rest.length === search.dialogs.length;
  const [ownShare, restShare] = (sharesNone ? [spot, elsewhere] : scored([own, rest], scale)).map(
    ({ score }) => score.goodShare.estimate,
  );
  // Only one tail matters, so each test has twice the room that an interval would leave it.
  const z = criticalValue(Math.max(1, tests / 2), spot.criticalValue);
  return {
    dialogs: Math.round(weightOf(inside)),
    sampled: spot.score.sampled,
    goodShare: spot.score.goodShare,
    goodShareElsewhere: elsewhere.score.goodShare,
    badDialogs:
      ownShare == null || restShare == null
        ? 0
        : Math.round(weightOf(own) * (restShare - ownShare)),
    isConfirmed:
      isTestable(search, finding) && fallsShort(spot.means.goodShare, elsewhere.means.goodShare, z),
  };
}

function scored(
  parts: readonly [readonly SearchedDialog[], readonly SearchedDialog[]],
  scale: GoodScale,
) {
  const scorer = scorerOf(parts, scale, 'goodShare');
  return [scorer(parts[0]), scorer(parts[1])] as const;
}

/**
 * The interval allows for raters, users and tasks. So far out in its tail it is too bold with few
 * dialogs, and so the likelihood ratio must agree.
 */
function fallsShort(
  part: SampleMean | undefined,
  rest: SampleMean | undefined,
  z: number,
): boolean {
  if (!part || !rest) return false;
  const tally = ({ mean, independentSize: size }: SampleMean) => ({ size, good: mean * size });
  const [own, other] = [tally(part), tally(rest)];
  const whole = { size: own.size + other.size, good: own.good + other.good };
  const difference = differenceOf(part, rest, z);
  return difference.defined && difference.value.high < 0 && shortfallDeviance(own, whole) > z * z;
}

/** Its own name, which is undefined if it is private, and those of its aliases. Wordings get one name. */
function namesOf(search: Search, finding: Finding, namer: TraitNamer) {
  const having = ({ members }: Candidate) =>
    at(search, members.slice(0, NAMING_DIALOGS)).map(({ dialog }) => dialog);
  const kinds = groupBy([finding, ...finding.aliases], (trait) =>
    isWording(trait) ? trait.kind : trait,
  );
  const [name, ...others] = Array.from(kinds.values(), ([first = finding]) =>
    namer.nameOf(first.kind === 'topic' ? topicOf(search, first) : [first], having),
  );
  return [name, ...others.filter((other) => other !== undefined).slice(0, MOST_ALIASES)] as const;
}

/** A word, and those that go with it most. */
function topicOf({ candidates }: Search, head: Candidate): Candidate[] {
  const words = candidates.filter(({ kind }) => kind === 'topic');
  return [head, ...similarTraits(head, words, TOPIC.likeness)].slice(0, TOPIC.words);
}
