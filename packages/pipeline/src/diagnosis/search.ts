// Subgroup discovery, as in CN2 (Clark and Niblett 1989): take the trait that sets bad dialogs apart
// most clearly, and look again for what it does not explain.

import { groupBy, sumOf } from '@dialometer/core/collections';
import { shortfallDeviance, type Tally } from '@dialometer/stats/estimates/likelihood-ratio';
import { STAGES, type Trait } from './traits.ts';

/** What is known of whether one dialog is good, from 0 to 1. */
export interface Outcome {
  readonly good: number;
  /** By people, in a random sample. Any other is a guess. */
  readonly isMeasured: boolean;
}

export interface Candidate extends Trait {
  /** Positions among the outcomes, rising. */
  readonly members: readonly number[];
}

export interface Finding extends Candidate {
  /** Other traits of much the same dialogs, the closest first. */
  readonly aliases: readonly Candidate[];
  /** Its dialogs, without those that another finding accounts for. */
  readonly own: readonly number[];
  /** The dialogs that those are to be compared with. */
  readonly rest: readonly number[];
}

const MOST_FINDINGS = 8;
/** In log-likelihood, beyond what the number of traits of its kind lets chance give. */
const LEAST_STRENGTH = 1;
/** Two standard errors, once the earlier findings are allowed for. */
const LEAST_FURTHER_DEVIANCE = 4;
/** A guess counts as a part of a rating, and all guesses together as so many ratings at most. */
const GUESSES = { weight: 0.5, most: 300 };
/** Two traits are one where they share so much of their dialogs (Jaccard's index). */
const SAME_DIALOGS = 0.7;
/** A trait with so many of its dialogs in another lies within that one. */
const WITHIN = 0.8;

type Tallies = Record<'measured' | 'guessed', Tally>;

interface Picked extends Candidate, Pick<Finding, 'aliases'> {
  readonly has: ReadonlySet<number>;
}

export function searchTraits(
  outcomes: readonly (Outcome | undefined)[],
  candidates: readonly Candidate[],
): Finding[] {
  const everyone = [...outcomes.keys()];
  const all = tallied(everyone);
  const guessWeight = Math.min(GUESSES.weight, GUESSES.most / all.guessed.size);
  const kinds = groupBy(candidates, ({ kind }) => kind);

  function tallied(members: readonly number[]): Tallies {
    const tallies = { measured: { size: 0, good: 0 }, guessed: { size: 0, good: 0 } };
    for (const member of members) {
      const outcome = outcomes[member];
      if (!outcome) continue;
      const tally = outcome.isMeasured ? tallies.measured : tallies.guessed;
      tally.size++;
      tally.good += outcome.good;
    }
    return tallies;
  }
  const devianceOf = (part: Tallies, whole: Tallies) =>
    shortfallDeviance(part.measured, whole.measured) +
    guessWeight * shortfallDeviance(part.guessed, whole.guessed);
  function goodShareOf({ members }: Candidate): number {
    const { measured, guessed } = tallied(members);
    return (
      (measured.good + guessWeight * guessed.good) / (measured.size + guessWeight * guessed.size)
    );
  }
  /** Among the dialogs that have one of the `spots`, and among those that have none. */
  function furtherDeviance({ members }: Candidate, spots: readonly Picked[]): number {
    return sumOf([true, false], (side) => {
      const isOnSide = (member: number) => isInAny(spots, member) === side;
      return devianceOf(tallied(members.filter(isOnSide)), tallied(everyone.filter(isOnSide)));
    });
  }

  const strongestFirst = candidates
    .map((candidate) => {
      const chance = Math.log(kinds.get(candidate.kind)?.length ?? 1);
      return { candidate, strength: devianceOf(tallied(candidate.members), all) / 2 - chance };
    })
    .filter(({ strength }) => strength > LEAST_STRENGTH)
    .sort((a, b) => b.strength - a.strength)
    .map(({ candidate }) => candidate);

  const picked: Picked[] = [];
  for (const candidate of strongestFirst) {
    if (picked.length === MOST_FINDINGS) break;
    if (picked.some(({ aliases }) => aliases.includes(candidate))) continue;
    const explaining = picked.filter((spot) => canExplain(spot, candidate));
    if (furtherDeviance(candidate, explaining) < LEAST_FURTHER_DEVIANCE) continue;
    const spot = { ...candidate, has: new Set(candidate.members) };
    picked.push({ ...spot, aliases: similarTraits(candidate, candidates, SAME_DIALOGS) });
  }

  /** Of two findings in the order of their picking, whether the first gets the dialogs of both. */
  function keepsShared(first: Picked, second: Picked): boolean {
    if (!canExplain(first, second)) return false;
    if (STAGES[first.kind] !== STAGES[second.kind] || liesWithin(second, first)) return true;
    return goodShareOf(first) <= goodShareOf(second);
  }
  return picked.map(({ has, ...finding }, place) => {
    const spot = picked[place] as Picked;
    const before = picked.filter((other, at) =>
      at < place ? keepsShared(other, spot) : at > place && !keepsShared(spot, other),
    );
    const open = everyone.filter((member) => !isInAny(before, member));
    return {
      ...finding,
      own: open.filter((member) => has.has(member)),
      rest: open.filter((member) => !has.has(member)),
    };
  });
}

const isInAny = (spots: readonly Picked[], member: number) =>
  spots.some(({ has }) => has.has(member));

const sharedBy = ({ members }: Candidate, others: ReadonlySet<number>) =>
  sumOf(members, (member) => Number(others.has(member)));

function liesWithin(inner: Candidate, outer: Candidate): boolean {
  return sharedBy(inner, new Set(outer.members)) >= WITHIN * inner.members.length;
}

/** A later stage may be a mere sign of an earlier one, unless it hardly comes without that one. */
function canExplain(spot: Candidate, other: Candidate): boolean {
  return (
    STAGES[spot.kind] <= STAGES[other.kind] || (spot.kind !== 'length' && liesWithin(spot, other))
  );
}

/** The others whose dialogs overlap with its own by at least this Jaccard index, the closest first. */
export function similarTraits(trait: Candidate, others: readonly Candidate[], least: number) {
  const members = new Set(trait.members);
  const canBeAlike = ({ length }: readonly number[]) =>
    Math.min(length, members.size) / Math.max(length, members.size) >= least;
  return others
    .filter((other) => other.members !== trait.members && canBeAlike(other.members))
    .map((other) => {
      const shared = sharedBy(other, members);
      return { other, likeness: shared / (members.size + other.members.length - shared) };
    })
    .filter(({ likeness }) => likeness >= least)
    .sort((a, b) => b.likeness - a.likeness)
    .map(({ other }) => other);
}
