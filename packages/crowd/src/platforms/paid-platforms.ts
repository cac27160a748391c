import type { PaidPlatformName, PlatformName } from '@dialometer/core/platform-names';
import { mturk } from './mturk/platform.ts';
import type { Platform } from './platform.ts';
import { prolific } from './prolific/platform.ts';

export const paidPlatforms: Record<PaidPlatformName, Platform> = { prolific, mturk };

/** Whether the platform's raters work on the page that `serve` shows. */
export function usesOurPage(name: PlatformName): boolean {
  return name === 'direct' || !paidPlatforms[name].hostsForm;
}
