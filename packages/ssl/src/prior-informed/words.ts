// Splits text into hashed words in one pass, with no string made along the way.

/** Words of one turn beyond this are not read, which bounds the buffer. */
const MOST_WORDS = 4096;
/** In most languages, shorter words carry grammar and not topic. */
const LONG_WORD = 4;

// What a UTF-16 unit is. Every higher value is a letter or digit, in lower case.
const UNCLASSIFIED = 0;
const BREAK = 1;
const QUESTION = 2;
const EXCLAMATION = 3;
const SILENT = 4;
const UNSPACED = 5;

const kinds = new Uint16Array(0x10000);

/** Scripts without spaces, and emoji, whose two surrogates then make one word. */
const unspaced =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}\p{Cs}]/u;

function classify(character: string): number {
  if ('?？؟'.includes(character)) return QUESTION;
  if ('!！'.includes(character)) return EXCLAMATION;
  if ("'’".includes(character)) return SILENT;
  if (!/[\p{L}\p{N}\p{M}\p{Cs}]/u.test(character)) return BREAK;
  return unspaced.test(character) ? UNSPACED : character.toLowerCase().charCodeAt(0);
}

export function combine(first: number, second: number): number {
  const product = Math.imul(first ^ (first >>> 15), 0x2c1b3c6d) + second;
  return Math.imul(product, 0x9e3779b1);
}

export function isLong(word: number): boolean {
  return (word & 1) === 1;
}

/** Holds the words of the text that it read last. */
export class WordReader {
  /** Use the high bits: the lowest says whether the word is long. */
  readonly words = new Int32Array(MOST_WORDS + 1);
  count = 0;
  questionMarks = 0;
  exclamationMarks = 0;

  read(text: string): void {
    const { words } = this;
    let count = 0;
    let hash = 0;
    let letters = 0;
    let neighbour = 0;
    this.questionMarks = 0;
    this.exclamationMarks = 0;

    for (let at = 0; at < text.length && count < MOST_WORDS; at++) {
      const unit = text.charCodeAt(at);
      let kind = kinds[unit]!;
      if (kind === UNCLASSIFIED) kind = kinds[unit] = classify(text[at]!);
      if (kind > UNSPACED) {
        hash = (Math.imul(hash, 31) + kind) | 0;
        letters++;
        neighbour = 0;
      } else if (kind === UNSPACED && neighbour !== 0) {
        // Without spaces, each two neighbouring characters stand in for a word.
        words[count++] = finish(combine(neighbour, unit), LONG_WORD);
        hash = letters = 0;
        neighbour = unit;
      } else if (kind !== SILENT) {
        if (letters > 0) words[count++] = finish(hash, letters);
        hash = neighbour = kind === UNSPACED ? unit : 0;
        letters = kind === UNSPACED ? 1 : 0;
        if (kind === QUESTION) this.questionMarks++;
        else if (kind === EXCLAMATION) this.exclamationMarks++;
      }
    }
    if (letters > 0) words[count++] = finish(hash, letters);
    this.count = count;
  }
}

function finish(hash: number, letters: number): number {
  return (Math.imul(hash, 0x9e3779b1) & ~1) | (letters >= LONG_WORD ? 1 : 0);
}
