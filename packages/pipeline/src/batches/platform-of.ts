import { DialometerError, invalid } from '@dialometer/core/error';
import { listed } from '@dialometer/core/phrases';
import { builtInPlatforms } from '@dialometer/crowd/platforms/built-in';
import type { Market } from '@dialometer/crowd/platforms/market';
import {
  type PaidPlatform,
  type Platform,
  pays,
  type Reception,
} from '@dialometer/crowd/platforms/platform';
import type { Environment } from '@dialometer/crowd/platforms/secret';
import type { Batch, PaidBatch } from '@dialometer/store/batches/batches';
import { listingsOf } from '@dialometer/store/batches/listings';
import type { Workspace } from '../workspace/workspace.ts';

export interface PlatformOptions {
  /** Holds the platforms' secrets. The default is the environment of the process. */
  readonly environment?: Environment;
}

/** A paid batch, with the way to its platform. */
export interface ConnectedBatch {
  readonly workspace: Workspace;
  readonly batch: PaidBatch;
  readonly platform: PaidPlatform;
  readonly market: Market;
}

function platformsOf(workspace: Workspace): Platform[] {
  return [...builtInPlatforms, ...workspace.extensions.platforms];
}

export function findPlatform(workspace: Workspace, name: string): Platform | undefined {
  return platformsOf(workspace).find((platform) => platform.name === name);
}

export function platformNamed(workspace: Workspace, name: string): Platform {
  const platform = findPlatform(workspace, name);
  if (platform) return platform;
  const names = platformsOf(workspace).map(({ name }) => name);
  throw invalid(
    `There is no platform "${name}"`,
    `Use ${listed(names, 'or')}, or name its module under "extensions" in the settings.`,
  );
}

export function platformOf(workspace: Workspace, batch: PaidBatch): PaidPlatform {
  const platform = platformNamed(workspace, batch.platform);
  if (pays(platform)) return platform;
  const message = `Batch ${batch.id} is paid, but the platform "${platform.name}" has no marketplace`;
  throw new DialometerError('conflict', message, {
    remedy: 'Load the extension that the batch was published with.',
  });
}

export async function connectBatch(
  workspace: Workspace,
  batch: PaidBatch,
  { environment = process.env }: PlatformOptions,
): Promise<ConnectedBatch> {
  const platform = platformOf(workspace, batch);
  const market = await platform.marketplace.connect(batch.endpoint, environment);
  return { workspace, batch, platform, market };
}

/** Undefined where raters do not come to our page. */
export async function receptionOf(
  workspace: Workspace,
  batch: Batch,
  environment: Environment = process.env,
): Promise<Reception | undefined> {
  if (batch.hostedForm) return undefined;
  const [listing] = await listingsOf(workspace.db, batch.id);
  const entry = { ...batch, remoteId: listing?.remoteId ?? null };
  return platformNamed(workspace, batch.platform).reception?.(entry, environment);
}
