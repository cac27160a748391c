import { schemaCheck } from '@dialometer/core/schema';

const INNER_METHODS = ['logistic-regression', 'linear-regression', 'svm', 'knn'] as const;
export const FUSION_RULES = ['equal', 'entropy', 'mode', 'mode-mean'] as const;
export const EXPERT_KINDS = ['naive-bayes', 'markov-chain'] as const;

/** What can be set on the papers' methods. docs/commands.md gives the defaults. */
export interface MethodSettings {
  /** Neighbours in kNN and in label spreading's graph. `cv` chooses kNN's by cross-validation. */
  readonly k?: number | 'cv';
  /** Co-training's p: the good dialogs that each view adds in a round. */
  readonly positives?: number;
  /** Co-training's n: the bad dialogs that each view adds in a round. */
  readonly negatives?: number;
  /** Stops co-training and self-training after this many rounds. */
  readonly rounds?: number;
  /** Stops them once no unlabelled dialog is predicted with this probability. */
  readonly minConfidence?: number;
  /** Co-training's two views, as names of Li's features. */
  readonly views?: readonly (readonly string[])[];
  /** The supervised method inside co-training and self-training. */
  readonly inner?: (typeof INNER_METHODS)[number];
  /** How the experts' distributions become one. */
  readonly fusion?: (typeof FUSION_RULES)[number];
  /** The kinds of model in the mixture of experts. */
  readonly experts?: readonly (typeof EXPERT_KINDS)[number][];
  /** Whether the mixture includes an expert fitted on all corpora together. */
  readonly pooled?: boolean;
}

export const checkMethodSettings = schemaCheck<MethodSettings>(
  {
    type: 'object',
    additionalProperties: false,
    properties: {
      k: { anyOf: [{ type: 'integer', minimum: 1, maximum: 1000 }, { const: 'cv' }] },
      positives: { type: 'integer', minimum: 0 },
      negatives: { type: 'integer', minimum: 0 },
      rounds: { type: 'integer', minimum: 0 },
      minConfidence: { type: 'number', minimum: 0.5, maximum: 1 },
      views: {
        type: 'array',
        minItems: 2,
        maxItems: 2,
        items: { type: 'array', uniqueItems: true, items: { type: 'string' } },
      },
      inner: { enum: INNER_METHODS },
      fusion: { enum: FUSION_RULES },
      experts: { type: 'array', minItems: 1, uniqueItems: true, items: { enum: EXPERT_KINDS } },
      pooled: { type: 'boolean' },
    },
  },
  "Correct the method's setting. docs/commands.md describes each one.",
);
