import { directReception } from '@dialometer/crowd/platforms/direct';
import type { Market } from '@dialometer/crowd/platforms/market';
import { paidPlatforms } from '@dialometer/crowd/platforms/paid-platforms';
import type { Reception } from '@dialometer/crowd/platforms/reception';
import type { Environment } from '@dialometer/crowd/platforms/secret';
import { type Batch, isPaid, type PaidBatch } from '@dialometer/store/batches/batches';
import { listingsOf } from '@dialometer/store/batches/listings';
import type { Database } from '@dialometer/store/database';
import type { Workspace } from '../workspace/workspace.ts';

export interface PlatformOptions {
  /** Holds the platforms' secrets. The default is the environment of the process. */
  readonly environment?: Environment;
}

/** A paid batch, with the way to its platform. */
export interface ConnectedBatch {
  readonly workspace: Workspace;
  readonly batch: PaidBatch;
  readonly market: Market;
}

export async function connectBatch(
  workspace: Workspace,
  batch: PaidBatch,
  options: PlatformOptions,
): Promise<ConnectedBatch> {
  return { workspace, batch, market: await marketOf(batch, options) };
}

export function marketOf(
  { platform, endpoint }: Pick<PaidBatch, 'platform' | 'endpoint'>,
  { environment = process.env }: PlatformOptions,
): Promise<Market> {
  return paidPlatforms[platform].market(endpoint, environment);
}

/** Undefined where raters do not come to our page. */
export async function receptionOf(
  db: Database,
  batch: Batch,
  environment: Environment = process.env,
): Promise<Reception | undefined> {
  if (!isPaid(batch)) return directReception(batch);
  const platform = paidPlatforms[batch.platform];
  if (platform.hostsForm) return undefined;
  const [listing] = await listingsOf(db, batch.id);
  const { endpoint, completionCode } = batch;
  return platform.reception(
    { endpoint, remoteId: listing?.remoteId ?? null, completionCode: `${completionCode}` },
    environment,
  );
}
