import type { Batch } from '@dialometer/store/batches/batches';

export const DEFAULT_PORT = 8080;

/** Where raters enter a batch. */
export function linkOf({ publicUrl, token }: Pick<Batch, 'publicUrl' | 'token'>): string {
  return `${publicUrl}/rate/${token}`;
}
