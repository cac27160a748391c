import type { Batch } from '@dialometer/store/batches/batches';

export const DEFAULT_PORT = 8080;
export const DEFAULT_URL = `http://127.0.0.1:${DEFAULT_PORT}`;

/** Where raters enter a batch. */
export function linkOf({ publicUrl, token }: Pick<Batch, 'publicUrl' | 'token'>): string {
  return `${publicUrl}/rate/${token}`;
}

/** Null where the platform hosts the form, so that the link leads nowhere. */
export function linkIfServed(batch: Batch): string | null {
  return batch.hostedForm ? null : linkOf(batch);
}
