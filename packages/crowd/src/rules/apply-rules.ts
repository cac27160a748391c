import type { Response } from '@dialometer/core/response';
import type { RuleLimits, RuleName, RuleSettings } from '@dialometer/core/rule-settings';
import schema from '../../../../schemas/rules.schema.json' with { type: 'json' };
import { goldAccuracy, sameAnswer, uninformative } from './rater-rules.ts';
import {
  approvalRate,
  attentionCheck,
  contradiction,
  incompleteForm,
  readingSpeed,
  rejected,
  repeat,
  workTime,
} from './record-rules.ts';
import type { Objection, Rule, Work } from './rule.ts';

/** The user's own decision about a response, which outranks every rule. */
export interface Override {
  readonly decision: 'use' | 'exclude';
  readonly note?: string | null;
}

export interface Verdict extends Objection {
  readonly rule: string;
}

/** In the order in which they run: the last two go by the responses that pass the others. */
const builtIn: { [Name in RuleName]: (limits: RuleLimits[Name]) => Rule } = {
  workTime,
  readingSpeed,
  incompleteForm,
  attentionCheck,
  contradiction,
  approvalRate,
  rejected,
  goldAccuracy,
  sameAnswer,
  uninformative,
};

/** The limits of the rules that are on, with the schema's defaults where the settings are silent. */
export function ruleLimits(settings: RuleSettings = {}): Partial<RuleLimits> {
  const entries = Object.entries(schema.properties).flatMap(([name, described]) => {
    const given = settings[name as RuleName] ?? true;
    if (given === false) return [];
    const fields: Record<string, { default: unknown }> =
      'properties' in described ? described.properties : {};
    const defaults = Object.entries(fields).map(([field, { default: value }]) => [field, value]);
    return [[name, { ...Object.fromEntries(defaults), ...(given === true ? {} : given) }]];
  });
  return Object.fromEntries(entries);
}

/** The user's own rules run first, so that the built-in ones do not rely on what they exclude. */
export function rulesFor(limits: Partial<RuleLimits>, own: readonly Rule[] = []): Rule[] {
  const make = <Name extends RuleName>(name: Name) => {
    const given = limits[name];
    return given ? builtIn[name](given as RuleLimits[Name]) : [];
  };
  return [...own, ...(Object.keys(builtIn) as RuleName[]).flatMap(make), repeat];
}

/** The verdicts on each response that is excluded: at most one for each rule. */
export function applyRules(
  work: Work,
  rules: readonly Rule[],
  overrides: ReadonlyMap<Response, Override> = new Map(),
): Map<Response, Verdict[]> {
  const verdicts = new Map<Response, Verdict[]>();
  for (const [response, { decision, note }] of overrides) {
    if (decision === 'use') continue;
    verdicts.set(response, [
      { rule: 'override', reason: note ?? 'excluded by hand', evidence: {} },
    ]);
  }
  for (const rule of rules) {
    const findings = [...rule.check(work, (response) => !verdicts.has(response))];
    for (const { responses, reason, evidence } of findings) {
      for (const response of responses) {
        const earlier = verdicts.get(response) ?? [];
        if (overrides.get(response)?.decision === 'use') continue;
        if (earlier.some((verdict) => verdict.rule === rule.name)) continue;
        verdicts.set(response, [...earlier, { rule: rule.name, reason, evidence }]);
      }
    }
  }
  return verdicts;
}
