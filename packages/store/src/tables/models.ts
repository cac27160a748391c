import type { Json } from './columns.ts';

interface Models {
  runId: number;
  corpusId: number;
  questionId: number;
  method: string;
  model: Json<unknown>;
  finishedAt: Date | null;
}

interface Predictions {
  runId: number;
  dialogId: number;
  pGood: number;
  expected: number | null;
  value: number;
  outOfFold: boolean;
  abstained: boolean;
}

export interface ModelTables {
  features: { dialogId: number; featureSet: string; encoded: Buffer };
  outsideScores: { dialogId: number; name: string; value: number };
  models: Models;
  predictions: Predictions;
  currentModels: Models;
  currentPredictions: Predictions & { corpusId: number; questionId: number };
  currentLabels: {
    dialogId: number;
    questionId: number;
    runId: number;
    source: 'human' | 'model';
    value: number | null;
    text: string | null;
    expected: number | null;
    good: boolean | null;
    pGood: number | null;
  };
}
