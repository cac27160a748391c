// Adapters are loaded on first use: the AWS SDK alone takes longer than most commands.

import { directReception } from '@dialometer/crowd/platforms/direct';
import type { Environment, Market } from '@dialometer/crowd/platforms/market';
import type { Reception } from '@dialometer/crowd/platforms/reception';
import type { Batch, PaidBatch } from '@dialometer/store/batches/batches';
import { listingsOf } from '@dialometer/store/batches/listings';
import type { Database } from '@dialometer/store/database';

export interface PlatformOptions {
  /** Holds the platforms' secrets. The default is the environment of the process. */
  readonly environment?: Environment;
}

export async function marketOf(
  { platform, endpoint }: Pick<PaidBatch, 'platform' | 'endpoint'>,
  environment: Environment = process.env,
): Promise<Market> {
  const connect =
    platform === 'mturk'
      ? (await import('@dialometer/crowd/platforms/mturk/market')).mturkMarket
      : (await import('@dialometer/crowd/platforms/prolific/market')).prolificMarket;
  return connect(endpoint, environment);
}

/** Undefined where raters do not come to our page. */
export async function receptionOf(
  db: Database,
  batch: Batch,
  environment: Environment = process.env,
): Promise<Reception | undefined> {
  if (batch.platform === 'direct') return directReception(batch);
  if (batch.platform === 'mturk') return undefined;
  const { prolificReception } = await import('@dialometer/crowd/platforms/prolific/reception');
  const [study] = await listingsOf(db, batch.id);
  const { endpoint, completionCode } = batch;
  return prolificReception(
    { endpoint, studyId: study?.remoteId ?? null, completionCode: `${completionCode}` },
    environment,
  );
}
