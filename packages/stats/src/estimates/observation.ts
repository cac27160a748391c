export interface Rating {
  /** Undefined for an unknown rater, who is a different one each time. */
  readonly rater: number | undefined;
  readonly value: number;
  /** Within its dialog. 1 by default. */
  readonly weight?: number | undefined;
}

export function ratingWeight({ weight = 1 }: Rating): number {
  return weight;
}

/** One dialog, rated or not, as a score sees it. */
export interface Observation {
  readonly system: string;
  /** Dialogs that share a user or a task are alike. Undefined where no other dialog shares it. */
  readonly user: number | undefined;
  readonly task: number | undefined;
  /** How much the dialog counts in the score. */
  readonly weight: number;
  /** How many dialogs it stands for. 0 unless it is in the random sample. */
  readonly expansion: number;
  /** Those that count. */
  readonly ratings: readonly Rating[];
  /** Those that do not, as they were asked for by choice. They still show how raters differ. */
  readonly otherRatings: readonly Rating[];
  /** All its `ratings` are excluded, for reasons that may have to do with the dialog. */
  readonly isLost: boolean;
}

export function isSampled({ expansion, isLost }: Observation): boolean {
  return expansion > 0 && !isLost;
}

/** In the sample, where a dialog also counts for those that it stands for. */
export function sampleWeight({ weight, expansion }: Observation): number {
  return weight * expansion;
}
