import { folded, isOrdinary } from './libraries.ts';
import { ASSISTANT, after, before, type Span } from './rule.ts';
import { MONTH } from './rules/birth-dates.ts';

/** In scripts without spaces between words, each letter is a token. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
/** A run of letters or of digits. The escapes of JSON and of addresses only separate them. */
const TOKEN = new RegExp(
  String.raw`\\[nrt]|%[24]\d|(?<token>[${UNSPACED}]|\p{Lu}?[\p{Ll}\p{M}]+|\p{Lu}+(?!\p{Ll})|[^\P{L}${UNSPACED}]+|\p{N}+)`,
  'gu',
);
/** A longer value is found by its rule wherever it stands. */
const MOST_TOKENS = 24;
const WIDEST_GAP = 3;
const DATE = new RegExp(String.raw`^${MONTH} \d`, 'i');

interface Token {
  readonly word: string;
  readonly start: number;
  readonly end: number;
}

interface Node {
  value?: Pick<Span, 'kind' | 'identity'>;
  readonly next: Map<string, Node>;
}

function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  for (const { 1: token, index: start } of text.matchAll(TOKEN)) {
    if (token) tokens.push({ word: folded(token), start, end: start + token.length });
  }
  return tokens;
}

/** The private values of one dialog, in a trie of their words, to find them wherever they recur. */
export class KnownValues {
  readonly #root: Node = { next: new Map() };

  add(text: string, value: NonNullable<Node['value']>): void {
    const words = tokensOf(text).map(({ word }) => word);
    const whole = words.join('');
    if (words.length > MOST_TOKENS || whole.length < (value.kind === 'name' ? 2 : 3)) return;
    // "McKay" recurs as "MCKAY", and "12 34 56" as "123456".
    for (const spelling of [words, [whole]]) {
      let node = this.#root;
      for (const word of spelling) {
        const next = node.next.get(word) ?? { next: new Map() };
        node.next.set(word, next);
        node = next;
      }
      node.value ??= value;
    }
  }

  *spansIn(text: string): Iterable<Span> {
    if (this.#root.next.size === 0) return;
    const tokens = tokensOf(text);
    const isKnown = (token?: Token) =>
      this.#root.next.get(token?.word ?? '')?.value?.kind === 'name';
    for (const [first, { start }] of tokens.entries()) {
      let node: Node | undefined = this.#root;
      for (let index = first, end = start; node; index++) {
        const token = tokens[index];
        if (!token || token.start - end > WIDEST_GAP) break;
        node = node.next.get(token.word);
        end = token.end;
        const span = node?.value && { start, end, ...node.value };
        if (!span) continue;
        const isInName = isKnown(tokens[first - 1]) || isKnown(tokens[index + 1]);
        if (isInName || !isCoincidence(text, span)) yield span;
      }
    }
  }
}

/** A customer called Will leaves "I will" alone, and a security code of 250 a price of $250. */
function isCoincidence(text: string, { start, end, kind }: Span): boolean {
  const found = text.slice(start, end);
  if (kind === 'name' || kind === ASSISTANT) {
    if (/^\p{Ll}+$/u.test(found)) return found.length < 3 || isOrdinary(found);
    return (
      DATE.test(after(text, start)) ||
      (/^.{2}$/.test(found) && /[A-Z\d]/.test(`${text[start - 1]}${text[end]}`))
    );
  }
  // A user may be logged as "guest", or as 100.
  if (kind === 'id')
    return /^\d{1,4}$/.test(found) || (/^\p{L}+$/u.test(found) && isOrdinary(found));
  return /^\d+$/.test(found) && /(?:\p{Sc}|\d\.)$/u.test(before(text, start, 2));
}
