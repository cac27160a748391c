import type { Json } from './columns.ts';

interface Models {
  runId: number;
  corpusId: number;
  questionId: number;
  goodFrom: number | null;
  goodUpTo: number | null;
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
  featureSets: { key: string; columns: string[] };
  features: { dialogId: number; featureSet: string; encoded: Buffer };
  outsideScores: { dialogId: number; name: string; value: number };
  models: Models;
  predictions: Predictions;
  currentModels: Models;
  currentPredictions: Predictions & Pick<Models, 'corpusId' | 'questionId' | 'goodFrom'>;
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
