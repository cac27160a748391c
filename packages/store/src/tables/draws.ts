import type { Generated } from 'kysely';

export type DrawPurpose = 'random' | 'targeted' | 'gold';

export interface DrawTables {
  draws: {
    id: Generated<number>;
    corpusId: number;
    questionnaireId: number;
    purpose: DrawPurpose;
    seed: number | null;
    frame: string | null;
    createdAt: Generated<Date>;
  };
  drawStrata: { drawId: number; system: string; available: number; drawn: number };
  drawnDialogs: { drawId: number; dialogId: number; probability: number | null };
}
