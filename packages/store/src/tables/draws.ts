import type { Generated } from 'kysely';

export interface DrawTables {
  draws: {
    id: Generated<number>;
    corpusId: number;
    questionnaireId: number;
    purpose: 'random' | 'targeted' | 'gold';
    seed: number | null;
    createdAt: Generated<Date>;
  };
  drawStrata: { drawId: number; system: string; dialogIds: number[] };
  drawnDialogs: { drawId: number; dialogId: number; probability: number | null };
}
