/** The limits of each built-in rule, by its name. schemas/rules.schema.json describes them. */
export interface RuleLimits {
  /** Null scales the minimum to the dialog's length. */
  workTime: { minSeconds: number | null };
  readingSpeed: { maxWordsPerMinute: number };
  incompleteForm: Record<string, never>;
  attentionCheck: { maxFailed: number };
  contradiction: Record<string, never>;
  approvalRate: { minRate: number; minDecided: number };
  rejected: Record<string, never>;
  goldAccuracy: { minAccuracy: number; minDialogs: number };
  sameAnswer: { minDialogs: number };
  uninformative: { minDialogs: number };
}

export type RuleName = keyof RuleLimits;

/** The `rules` section of the settings. A rule is on, with its default limits, unless `false`. */
export type RuleSettings = { [Name in RuleName]?: boolean | Partial<RuleLimits[Name]> };
