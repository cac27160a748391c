import { CUE, cuesOf, EDGE } from './cues.ts';
import { positionsOf, type Signal } from './signals.ts';
import { combine, isLong, type WordReader } from './words.ts';

export const BUCKET_BITS = 15;
const SHIFT = 32 - BUCKET_BITS;
/** Each turn counts this much less towards the end of the dialog than the one after it. */
const FADING = 0.5;

type Shared =
  | 'length'
  | 'silence'
  | 'repetition'
  | 'rephrasing'
  | 'verbatim'
  | 'uptake'
  | 'novelty'
  | 'question'
  | 'exclamation';

/**
 * What one side of a dialog has said so far. Its tables hold, for each hashed word and phrase, the
 * number of the last turn that used it. Numbers rise from dialog to dialog, so nothing is cleared.
 */
export class Side<Name extends string = string> {
  readonly at: Readonly<Record<Name | Shared, number>>;
  readonly wordTurn = new Int32Array(1 << BUCKET_BITS);
  readonly phraseTurn = new Int32Array(1 << BUCKET_BITS);
  /** The buckets of the different words of this dialog, in order of first use. */
  readonly vocabulary = new Uint16Array(1 << BUCKET_BITS);
  vocabularySize = 0;
  clock = 0;
  start = 0;
  /** Of the last turn. */
  asked = false;
  stutter = 0;
  parroting = 0;

  private readonly totals: Float64Array;
  private readonly lateTotals: Float64Array;
  private readonly positionOfCue = new Int8Array(32).fill(-1);
  private weight = 0;
  private weights = 0;
  private turnsLeft = 0;

  constructor(signals: Record<Name | Shared, Signal>) {
    this.at = positionsOf(signals);
    const list = Object.values<Signal>(signals);
    this.totals = new Float64Array(list.length);
    this.lateTotals = new Float64Array(list.length);
    for (const [position, { cue }] of list.entries()) {
      if (cue) this.positionOfCue[Math.clz32(CUE[cue])] = position;
    }
  }

  begin(turns: number): void {
    if (this.clock > 2 ** 29) {
      this.wordTurn.fill(0);
      this.phraseTurn.fill(0);
      this.clock = 0;
    }
    // The gap keeps the last turn of the dialog before from passing as the previous turn.
    this.start = ++this.clock;
    this.turnsLeft = turns;
    this.vocabularySize = this.weights = 0;
    this.asked = false;
    this.totals.fill(0);
    this.lateTotals.fill(0);
  }

  note(position: number, value: number): void {
    this.totals[position]! += value;
    this.lateTotals[position]! += value * this.weight;
  }

  /** Takes in the turn that `reader` holds, and notes the signals that both sides have. */
  hear(reader: WordReader, other: Side, actCues: number): void {
    const { wordTurn, phraseTurn, start, at } = this;
    const { words, count } = reader;
    const now = ++this.clock;
    this.weight = FADING ** --this.turnsLeft;
    this.weights += this.weight;

    let cues = actCues;
    let before = EDGE;
    let whole = 0;
    let reused = 0;
    let stuttered = 0;
    let copied = 0;
    let topical = 0;
    let restated = 0;
    let takenUp = 0;
    let fresh = 0;
    for (let index = 0; index < count; index++) {
      const word = words[index]!;
      const pair = combine(before, word);
      const wordCues = cuesOf(word);
      cues |= wordCues | cuesOf(pair);
      before = word;
      whole = (Math.imul(whole, 31) + word) | 0;

      const phrase = pair >>> SHIFT;
      if (phraseTurn[phrase] === now) stuttered++;
      else if (phraseTurn[phrase]! > start) reused++;
      if (other.phraseTurn[phrase] === other.clock) copied++;
      phraseTurn[phrase] = now;

      const bucket = word >>> SHIFT;
      const last = wordTurn[bucket]!;
      wordTurn[bucket] = now;
      if (last < start) this.vocabulary[this.vocabularySize++] = bucket;
      if (last === now || !isLong(word) || wordCues & CUE.filler) continue;
      topical++;
      if (last === now - 1) restated++;
      if (other.wordTurn[bucket] === other.clock) takenUp++;
      else if (last < start) fresh++;
    }
    if (count === 1) cues |= cuesOf(combine(combine(EDGE, before), EDGE));

    const turn = combine(whole, EDGE) >>> SHIFT;
    if (count > 0 && phraseTurn[turn]! > start && reused + stuttered === count) {
      this.note(at.verbatim, 1);
    }
    phraseTurn[turn] = now;

    this.asked = reader.questionMarks > 0 || (cues & CUE.asking) !== 0;
    this.stutter = stuttered / (count + 1);
    this.parroting = copied / (count + 1);
    this.note(at.length, Math.log(count + 1));
    this.note(at.repetition, reused / (count + 1));
    this.note(at.rephrasing, restated / (topical + 1));
    this.note(at.uptake, takenUp / (takenUp + 1));
    this.note(at.novelty, fresh / (topical + 1));
    if (count === 0) this.note(at.silence, 1);
    if (this.asked) this.note(at.question, 1);
    if (reader.exclamationMarks > 0) this.note(at.exclamation, 1);
    for (; cues !== 0; cues &= cues - 1) {
      const position = this.positionOfCue[Math.clz32(cues & -cues)]!;
      if (position >= 0) this.note(position, 1);
    }
  }

  /** Writes each signal's mean, then its mean near the end, and returns the next free column. */
  write(values: Float32Array, from: number): number {
    const { totals, lateTotals } = this;
    const turns = this.clock - this.start;
    for (let position = 0; position < totals.length; position++) {
      values[from + position] = totals[position]! / turns;
      values[from + totals.length + position] = lateTotals[position]! / this.weights;
    }
    return from + 2 * totals.length;
  }
}
