export const CONTENT_WARNINGS = ['sensitive', 'explicit'] as const;

/** Li et al. (2010) took only workers of whose work this percentage had been approved. */
export const DEFAULT_APPROVAL_RATE = 98;

/** Whom a marketplace is to recruit for a batch, and from whose funds. */
export interface Recruitment {
  /** A language that raters speak fluently: its tag, or the platform's name for it. */
  readonly fluentIn?: string;
  /** Where they may live: ISO 3166 codes, or the platform's names. */
  readonly countries?: readonly string[];
  /** The least percentage of their earlier work that was approved. */
  readonly approvalRate?: number;
  readonly contentWarning?: (typeof CONTENT_WARNINGS)[number];
  /** The platform's project that pays, or its workspace, by id or title. */
  readonly project?: string;
}
