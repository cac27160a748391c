// Splits text into hashed words in one pass, with no string made along the way.

/** Words of one turn beyond this are not read, which bounds the buffer. */
const MOST_WORDS = 4096;
/** In most languages, shorter words carry grammar and not topic. */
const LONG_WORD = 4;

// What a UTF-16 unit is. Every higher value is a digit or a letter, in lower case.
const UNCLASSIFIED = 0;
const BREAK = 1;
const QUESTION = 2;
const EXCLAMATION = 3;
const APOSTROPHE = 4;
const UNSPACED = 5;
const LAST_DIGIT = '9'.charCodeAt(0);

const kinds = new Uint16Array(0x10000);

/** Scripts without spaces, and emoji, whose two surrogates then make one word. */
const unspaced =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}\p{Cs}]/u;

function classify(character: string): number {
  if ('?？؟'.includes(character)) return QUESTION;
  if ('!！'.includes(character)) return EXCLAMATION;
  if ("'’".includes(character)) return APOSTROPHE;
  if (!/[\p{L}\p{N}\p{M}\p{Cs}]/u.test(character)) return BREAK;
  return unspaced.test(character) ? UNSPACED : character.toLowerCase().charCodeAt(0);
}

/** One hash for two in a row. As in all hashes here, the high bits are the well-mixed ones. */
export function combine(first: number, second: number): number {
  return mix(Math.imul(first ^ (first >>> 15), 0x2c1b3c6d) + second);
}

function mix(hash: number): number {
  return Math.imul(hash, 0x9e3779b1);
}

export function isLong(word: number): boolean {
  return (word & 1) === 1;
}

/** Holds the words of the text that it read last. */
export class WordReader {
  readonly words = new Int32Array(MOST_WORDS + 1);
  count = 0;
  letters = 0;
  digits = 0;
  questionMarks = 0;
  exclamationMarks = 0;

  read(text: string): void {
    this.count = this.letters = this.digits = this.questionMarks = this.exclamationMarks = 0;
    let hash = 0;
    let letters = 0;
    let neighbour = 0;
    // Text comes in more of V8's string layouts than it caches, so nothing is looked up in the loop.
    for (let at = 0, end = text.length; at < end; at++) {
      const unit = String.prototype.charCodeAt.call(text, at);
      let kind = kinds[unit]!;
      if (kind === UNCLASSIFIED) kind = kinds[unit] = classify(text[at]!);
      if (kind > UNSPACED) {
        hash = (Math.imul(hash, 31) + kind) | 0;
        letters++;
        if (kind <= LAST_DIGIT) this.digits++;
        neighbour = 0;
        continue;
      }
      if (kind === APOSTROPHE) continue;
      if (this.count === MOST_WORDS) return;
      if (kind === UNSPACED && neighbour !== 0) {
        // Without spaces, each two neighbouring characters stand in for a word.
        this.add(combine(neighbour, unit), LONG_WORD);
        hash = letters = 0;
        neighbour = unit;
        continue;
      }
      if (letters > 0) this.add(hash, letters);
      hash = neighbour = kind === UNSPACED ? unit : 0;
      letters = kind === UNSPACED ? 1 : 0;
      if (kind === QUESTION) this.questionMarks++;
      else if (kind === EXCLAMATION) this.exclamationMarks++;
    }
    if (letters > 0) this.add(hash, letters);
  }

  private add(hash: number, letters: number): void {
    this.words[this.count++] = (mix(hash) & ~1) | (letters >= LONG_WORD ? 1 : 0);
    this.letters += letters;
  }
}

/** A hash of a whole text, such as an id. */
export function hashOf(text: string): number {
  let hash = 1;
  for (let at = 0; at < text.length; at++) hash = combine(hash, text.charCodeAt(at));
  return hash;
}
