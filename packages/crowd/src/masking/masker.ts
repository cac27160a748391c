import { DialometerError } from '@dialometer/core/error';
import type { MaskingSettings } from '@dialometer/core/settings';
import { KnownValues } from './known-values.ts';
import { folded, nationalNumber } from './libraries.ts';
import { ASSISTANT, type Passage, type Rule, type Span } from './rule.ts';
import { datesIn } from './rules/birth-dates.ts';
import { codes } from './rules/codes.ts';
import { emails } from './rules/emails.ts';
import { fields } from './rules/fields.ts';
import { health } from './rules/health.ts';
import { names } from './rules/names.ts';
import { secrets } from './rules/secrets.ts';
import { spokenNumbers } from './rules/spoken-numbers.ts';
import { streets } from './rules/streets.ts';
import { systemNames, systemPattern } from './rules/system-names.ts';
import { typedNumbers } from './rules/typed-numbers.ts';

export interface Hidden {
  readonly kind: string;
  readonly found: string;
  /** Such as "[phone 2]". */
  readonly placeholder: string;
}

export interface MaskedText {
  readonly text: string;
  readonly hidden: readonly Hidden[];
}

export interface Masker {
  /**
   * Masks the texts of one dialog together: a value that is found in one of them, or in one that
   * is `unseen`, is hidden in all, under one placeholder.
   */
  mask(passages: readonly Passage[], unseen?: readonly Passage[]): MaskedText[];
  /** Even as an ordinary word. */
  hasSystemName(text: string): boolean;
}

const birthDates: Rule = (passage) => [...datesIn(passage)].filter(({ isBirth }) => isBirth);

/** Where two find the same text, the first names it. */
const BUILT_IN = [
  emails,
  secrets,
  fields,
  birthDates,
  codes,
  typedNumbers,
  spokenNumbers,
  streets,
  health,
  names,
];

/** Give `systems` for text that goes to raters or a judge, who must not learn which they rate. */
export function createMasker(
  { builtIn = true, patterns = {} }: MaskingSettings = {},
  systems: readonly string[] = [],
): Masker {
  const anySystem = systemPattern(systems);
  const own = Object.entries(patterns).map(([name, source]) => ownRule(name, source));
  const exact = [...own, systemNames(anySystem)];
  const rules = builtIn ? BUILT_IN : [];

  function mask(passages: readonly Passage[], unseen: readonly Passage[] = []): MaskedText[] {
    const known = new KnownValues();
    /** By identity. The first rule to find a value names it, unless it knew only that it is a number. */
    const kinds = new Map<string | undefined, string>();
    // Every rule sees the original text, so that one match cannot break up another.
    const found = [...passages, ...unseen].map((passage) =>
      spansBy(rules, passage).map((span) => {
        const { kind, identity } = span;
        known.add(passage.text.slice(span.start, span.end), { kind, identity });
        if ((kinds.get(identity) ?? 'number') === 'number') kinds.set(identity, kind);
        return span;
      }),
    );
    const recurringDates: Rule = (passage) =>
      [...datesIn(passage)].filter(({ identity }) => kinds.has(identity));
    const spans = passages.map((passage, index) => {
      const recurring = [
        ...(found[index] ?? []),
        ...known.spansIn(passage.text),
        ...(kinds.size > 0 ? recurringDates(passage) : []),
      ].map((span) => ({ ...span, kind: kinds.get(span.identity) ?? span.kind }));
      return merged([...spansBy(exact, passage), ...recurring]);
    });
    const placeholderOf = placeholders(spans.flat(), Object.keys(patterns));
    return passages.map(({ text }, index) => replaced(text, spans[index] ?? [], placeholderOf));
  }

  return { mask, hasSystemName: (text) => text.search(anySystem) >= 0 };
}

function spansBy(rules: readonly Rule[], passage: Passage): Span[] {
  return rules
    .flatMap((rule) => [...rule(passage)])
    .filter(({ start, end }) => end > start)
    .map((span) => ({
      ...span,
      identity: span.identity ?? identityOf(passage.text.slice(span.start, span.end), span.kind),
    }));
}

function identityOf(found: string, kind: string): string {
  const plain = folded(found).replace(/[^\p{L}\p{N}]/gu, '');
  if (kind !== 'phone') return plain;
  // With or without its country code or trunk prefix, it is one number.
  return (found.startsWith('+') && nationalNumber(found)) || plain.replace(/^0(?=\d{9})/, '');
}

/** In order. Spans that overlap become one, named after the first and longest. */
function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1);
    if (!last || span.start >= last.end) result.push(span);
    else if (span.end > last.end) result[result.length - 1] = { ...last, end: span.end };
  }
  return result;
}

/** Values are numbered as they appear. A user's own pattern is, only if it finds several. */
function placeholders(spans: readonly Span[], ownKinds: readonly string[]): (span: Span) => string {
  const numbers = new Map<string, Map<string | undefined, number>>();
  for (const { kind, identity } of spans) {
    const ofKind = numbers.get(kind) ?? new Map();
    if (!ofKind.has(identity)) ofKind.set(identity, ofKind.size + 1);
    numbers.set(kind, ofKind);
  }
  return ({ kind, identity }) => {
    const ofKind = numbers.get(kind);
    const isPlain = kind === ASSISTANT || (ownKinds.includes(kind) && ofKind?.size === 1);
    return isPlain ? `[${kind}]` : `[${kind} ${ofKind?.get(identity)}]`;
  };
}

function replaced(text: string, spans: readonly Span[], placeholderOf: (span: Span) => string) {
  const hidden: Hidden[] = [];
  let masked = '';
  let end = 0;
  for (const span of spans) {
    const placeholder = placeholderOf(span);
    hidden.push({ kind: span.kind, found: text.slice(span.start, span.end), placeholder });
    masked += text.slice(end, span.start) + placeholder;
    end = span.end;
  }
  return { text: masked + text.slice(end), hidden };
}

function ownRule(name: string, source: string): Rule {
  try {
    const pattern = new RegExp(source, 'giu');
    return ({ text }) =>
      Array.from(text.matchAll(pattern), ({ 0: found, index }) => ({
        start: index,
        end: index + found.length,
        kind: name || 'hidden',
      }));
  } catch (cause) {
    const message = `masking.patterns.${name}: ${(cause as Error).message}`;
    throw new DialometerError('invalid-input', message, {
      remedy: 'Correct the pattern in settings.json. A backslash is written twice in JSON.',
      cause,
    });
  }
}
