import { DEFAULT_SYSTEM } from '@dialometer/core/dialog';
import { DialometerError } from '@dialometer/core/error';
import type { MaskingSettings } from '@dialometer/core/settings';
import { builtInRules } from './built-in.ts';
import { type MaskRule, maskRule } from './mask-rule.ts';

/** Replaces what must stay private with its name in square brackets. `onMask` hears of each. */
export type Masker = (text: string, onMask?: (name: string, found: string) => void) => string;

/** Give `systems` for text that goes to raters, who must not learn which system they judge. */
export function createMasker(
  { builtIn = true, patterns = {} }: MaskingSettings = {},
  systems: readonly string[] = [],
): Masker {
  const rules = [
    ...(builtIn ? builtInRules : []),
    ...Object.entries(patterns).map(([name, source]) => ownRule(name, source)),
    ...systemRules(systems),
  ];
  return (text, onMask) => {
    let masked = '';
    let end = 0;
    for (const span of spansIn(text, rules)) {
      if (span.start >= end) {
        masked += `${text.slice(end, span.start)}[${span.name}]`;
        onMask?.(span.name, text.slice(span.start, span.end));
      }
      end = Math.max(end, span.end);
    }
    return masked + text.slice(end);
  };
}

/** Every rule sees the original text, so that one match cannot break up another. */
function spansIn(text: string, rules: readonly MaskRule[]) {
  const spans: { start: number; end: number; name: string }[] = [];
  for (const rule of rules) {
    for (const { 0: found, index: start } of text.matchAll(rule.pattern)) {
      const name = found && rule.name(found);
      if (name) spans.push({ start, end: start + found.length, name });
    }
  }
  return spans.sort((a, b) => a.start - b.start || b.end - a.end);
}

function ownRule(name: string, source: string): MaskRule {
  try {
    return maskRule(source, () => name || 'hidden');
  } catch (cause) {
    const message = `masking.patterns.${name}: ${(cause as Error).message}`;
    throw new DialometerError('invalid-input', message, {
      remedy: 'Correct the pattern in settings.json. A backslash is written twice in JSON.',
      cause,
    });
  }
}

/** Labels such as these are ordinary words too: in a transcript they do not mean the system. */
const ORDINARY = new RegExp(
  `^(?:\\p{L}{1,2}|[\\d.]+|${DEFAULT_SYSTEM}|new|old|next|current|before|after|test|control|treatment|good|bad|one|two|first|second|main|live|bot|agent|assistant|system|human)$`,
  'iu',
);

function systemRules(systems: readonly string[]): MaskRule[] {
  const names = systems
    .map((name) => name.trim())
    .filter((name) => /[\p{L}\p{N}]/u.test(name) && !ORDINARY.test(name))
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/[ _-]/g, '[ _-]'));
  if (names.length === 0) return [];
  // In a tool's JSON or in an address, a word may follow an escape such as \n or %2F.
  const start = String.raw`(?:(?<![\p{L}\p{N}])|(?<=\\[nrt]|%[\da-f]{2}))`;
  const source = String.raw`${start}(?:${names.join('|')})(?![\p{L}\p{N}])`;
  return [maskRule(source, () => 'assistant')];
}
