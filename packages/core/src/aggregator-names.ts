/** The ways to turn a dialog's ratings into its label. docs/validation.md describes them. */
export const AGGREGATOR_NAMES = ['auto', 'majority', 'mean', 'median', 'dawid-skene'] as const;

export type AggregatorName = (typeof AGGREGATOR_NAMES)[number];
