import type { Generated } from 'kysely';

/** A figure's three columns: the estimate under its own name, and its bounds. */
export type FigureColumns<Name extends string> = Record<
  Name | `${Name}Low` | `${Name}High`,
  number | null
>;

export interface ScoreTables {
  scorings: {
    id: Generated<number>;
    corpusId: number;
    questionnaireId: number;
    questionId: number;
    weighting: 'equal' | 'typical' | 'given';
    assumedRandom: boolean;
    inputs: string;
    createdAt: Generated<Date>;
  };
  scores: {
    scoringId: number;
    system: string | null;
    field: string | null;
    value: string | null;
    dialogs: number;
    rated: number;
    sampled: number;
    unreached: number;
    basis: string;
  } & FigureColumns<'goodShare' | 'meanRating' | 'humanGoodShare' | 'humanMeanRating'>;
  scoreDifferences: { scoringId: number; system: string; baseline: string } & FigureColumns<
    'goodShare' | 'meanRating'
  >;
}
