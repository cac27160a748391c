import { DialometerError } from '@dialometer/core/error';

/** Catches a misspelt key of the dialogs' `meta`, given the values that it was found to have. */
export function requireField(field: string, values: readonly (string | null)[]): void {
  if (values.some((value) => value !== null)) return;
  throw new DialometerError('not-found', `No dialog has "${field}" in its meta`, {
    remedy: 'List the fields: sql "select distinct jsonb_object_keys(meta) from reports.dialogs".',
  });
}
