import type { Selectable } from 'kysely';
import type { HumanLabels, RaterOverrides } from './generated.ts';

export type LabelBasis = Selectable<HumanLabels>['basis'];
export type OverrideDecision = RaterOverrides['decision'];
