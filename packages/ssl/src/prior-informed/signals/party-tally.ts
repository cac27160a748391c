import { MEASURES, type Party, positionsOf, turnColumns } from './columns.ts';
import { bitOf, CUES, cuesOf, EDGE } from './cues.ts';
import { combine, isLong, type WordReader } from './words.ts';

const BUCKET_BITS = 15;
/** A party's words and phrases are hashed into this many buckets. */
export const BUCKETS = 1 << BUCKET_BITS;
const TO_BUCKET = 32 - BUCKET_BITS;

/** Cues come first, so that the number of a cue's bit is its position. */
const at = positionsOf([...CUES, ...MEASURES]);
const SIGNALS = CUES.length + MEASURES.length;
const FILLER = bitOf('filler');
const ASKING = bitOf('asking');

const APPROVAL = bitOf('thanks') | bitOf('praise') | bitOf('agreement') | bitOf('farewell');

const TERSE_WORDS = 3;
/** A reply of more words is a paragraph, and no longer a sentence or two. */
const LONG_REPLY = 40;
/** A turn loops when more than this share of its phrases were said before. */
const LOOPING = 0.6;
/** The end of a dialog: each of these last turns counts half as much as the one after it. */
const LAST_TURNS = 8;

/**
 * Adds up the signals of one party's turns. Its tables hold, for each word and each pair of words,
 * the number of the last turn that used it. Numbers rise from dialog to dialog, so that the tables
 * need no clearing and a turn costs the same however long the dialog is.
 */
export class PartyTally {
  /** The buckets of the different words of this dialog, in order of first use. */
  readonly vocabulary = new Uint16Array(BUCKETS);
  vocabularySize = 0;

  private readonly wordTurn = new Int32Array(BUCKETS);
  private readonly phraseTurn = new Int32Array(BUCKETS);
  /** The number of the latest turn, and a number between this dialog's and all earlier ones. */
  private now = 0;
  private start = 0;

  /** The sum of each signal, then its sum with the weights of the end. */
  private readonly sums = new Float64Array(2 * SIGNALS);
  private readonly sumOfColumn: number[];
  private turns = 0;
  private endWeight = 0;
  private words = 0;
  private letters = 0;
  private lastTurnWords = 0;

  constructor(party: Party) {
    this.sumOfColumn = turnColumns(party).map(
      ({ signal, atEnd }) => at[signal] + (atEnd ? SIGNALS : 0),
    );
  }

  begin(turns: number): void {
    if (this.now > 2 ** 29) {
      this.wordTurn.fill(0);
      this.phraseTurn.fill(0);
      this.now = 0;
    }
    this.start = ++this.now;
    this.turns = turns;
    this.vocabularySize = this.words = this.letters = this.lastTurnWords = 0;
    this.sums.fill(0);
  }

  /** Takes in the turn that `reader` holds. */
  addTurn(reader: WordReader, other: PartyTally, actCues: number, spokeLast: boolean): void {
    const turnsLeft = this.start + this.turns - ++this.now;
    this.endWeight = turnsLeft < LAST_TURNS ? 1 / (2 << turnsLeft) : 0;
    this.lastTurnWords = reader.count;
    this.words += reader.count;
    this.letters += reader.letters;

    let cues = actCues | this.countWords(reader, other) | this.countBigrams(reader, other);
    const length = Math.log(reader.count + 1);
    this.add(at.length, length);
    this.add(at.unevenness, length * length);
    if (reader.count <= TERSE_WORDS) this.add(at.terse, 1);
    if (reader.count === 0) this.add(at.silence, 1);
    if (reader.digits > 0) this.add(at.numbers, 1);
    if (reader.questionMarks > 0 || cues & ASKING) this.add(at.question, 1);
    if (reader.exclamationMarks > 0) this.add(at.exclamation, 1);
    if (other.lastTurnWords > LONG_REPLY && reader.count <= TERSE_WORDS && !(cues & APPROVAL))
      this.add(at.curt, 1);
    if (spokeLast) this.add(at.twice, 1);
    for (; cues !== 0; cues &= cues - 1) this.add(31 - Math.clz32(cues & -cues), 1);
  }

  /** Notes where the topical words come from, and returns the cues of single words. */
  private countWords({ words, count }: WordReader, other: PartyTally): number {
    const { wordTurn, now, start } = this;
    let cues = 0;
    let topical = 0;
    let restated = 0;
    let takenUp = 0;
    let fresh = 0;
    for (let index = 0; index < count; index++) {
      const word = words[index]!;
      const wordCues = cuesOf(word);
      const bucket = word >>> TO_BUCKET;
      const last = wordTurn[bucket]!;
      cues |= wordCues;
      wordTurn[bucket] = now;
      if (last < start) this.vocabulary[this.vocabularySize++] = bucket;
      if (last === now || !isLong(word) || wordCues & FILLER) continue;
      topical++;
      if (last === now - 1) restated++;
      if (last > start) continue;
      if (other.wordTurn[bucket] === other.now) takenUp++;
      else if (other.wordTurn[bucket]! < other.start) fresh++;
    }
    this.add(at.rephrasing, restated / (topical + 1));
    if (other.lastTurnWords > LONG_REPLY && 2 * restated > topical) this.add(at.sameTopic, 1);
    this.add(at.uptake, takenUp / (takenUp + 1));
    this.add(at.novelty, fresh / (topical + 1));
    if (takenUp > 0 && fresh > 1) this.add(at.building, 1);
    return cues;
  }

  /** The same for each two words in a row. */
  private countBigrams({ words, count }: WordReader, other: PartyTally): number {
    const { phraseTurn, now, start } = this;
    let cues = 0;
    let before = EDGE;
    let reused = 0;
    let stuttered = 0;
    let copied = 0;
    for (let index = 0; index < count; index++) {
      const word = words[index]!;
      const phrase = combine(before, word);
      const bucket = phrase >>> TO_BUCKET;
      const last = phraseTurn[bucket]!;
      cues |= cuesOf(phrase);
      if (count === 1) cues |= cuesOf(combine(phrase, EDGE));
      if (last === now || word === before) stuttered++;
      else if (last > start) reused++;
      if (other.phraseTurn[bucket] === other.now) copied++;
      phraseTurn[bucket] = now;
      before = word;
    }
    this.add(at.repetition, reused / (count + 1));
    this.add(at.stutter, stuttered / (count + 1));
    this.add(at.parroting, copied / (count + 1));
    if (reused > LOOPING * (count + 1)) this.add(at.looping, 1);
    if (reused > 0 && reused + stuttered === count) this.add(at.verbatim, 1);
    return cues;
  }

  private add(signal: number, value: number): void {
    this.sums[signal]! += value;
    this.sums[SIGNALS + signal]! += value * this.endWeight;
  }

  /** Writes this party's columns, NaN if it never spoke, and returns the next free one. */
  write(values: Float32Array, from: number): number {
    const { sums, sumOfColumn, turns, vocabularySize, words } = this;
    for (let signal = 0; signal < SIGNALS; signal++) sums[signal]! /= turns;
    sums[at.unevenness] = Math.sqrt(Math.max(0, sums[at.unevenness]! - sums[at.length]! ** 2));
    sums[at.wordLength] = this.letters / words;
    sums[at.vocabulary] = Math.log(vocabularySize + 1);
    // Herdan's ratio, which depends little on the length of the text.
    sums[at.variety] = sums[at.vocabulary]! / Math.log(words + 2);
    for (let column = 0; column < sumOfColumn.length; column++) {
      values[from + column] = turns > 0 ? sums[sumOfColumn[column]!]! : Number.NaN;
    }
    return from + sumOfColumn.length;
  }
}
