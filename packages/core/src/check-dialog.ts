import schema from '../../../schemas/dialog.schema.json' with { type: 'json' };
import type { Dialog } from './dialog.ts';
import { schemaCheck } from './schema.ts';

export const checkDialog = schemaCheck<Dialog>(
  schema,
  'Correct the dialog. docs/importing.md describes each field.',
);
