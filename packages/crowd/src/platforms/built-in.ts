import { direct } from './direct.ts';
import { mturk } from './mturk/platform.ts';
import type { Platform } from './platform.ts';
import { prolific } from './prolific/platform.ts';

export const builtInPlatforms: readonly Platform[] = [direct, prolific, mturk];

/** A platform from an extension goes by its name, since that may no longer be loaded. */
export function platformTitle(name: string): string {
  return builtInPlatforms.find((platform) => platform.name === name)?.title ?? name;
}
