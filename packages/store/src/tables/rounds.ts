/** What all rounds of a batch share. */
interface RoundTerms {
  readonly seed: number;
  readonly dialogsPerHit: number;
  readonly gold: number;
  readonly checks: number;
  /** All of them by default. */
  readonly systems?: readonly string[] | undefined;
}

export interface DecidingSchedule extends RoundTerms {
  readonly kind: 'until-decided';
  readonly candidate: string;
  readonly baseline: string;
  readonly margin: number;
  /** In ISO 8601: a span such as 7d is fixed when the batch is published. */
  readonly since?: string | undefined;
  readonly until?: string | undefined;
  /** For each round, the dialogs of each system up to its end. */
  readonly looks: readonly { readonly size: number; readonly criticalValue: number }[];
  /** Of all rounds, as they were planned and priced. */
  readonly most: { readonly dialogs: number; readonly hits: number; readonly hitSeconds: number };
}

export interface DailySchedule extends RoundTerms {
  readonly kind: 'daily';
  readonly perDay: number;
  /** An ISO date. */
  readonly firstDay: string;
}

export type Schedule = DecidingSchedule | DailySchedule;
