import { startMTurk } from './mturk/stand-in.ts';
import { startProlific } from './prolific/stand-in.ts';

/** Starts the platform's stand-in. `direct` needs none. */
export const startStandIn = {
  direct: async () => undefined,
  prolific: startProlific,
  mturk: startMTurk,
};

export type PlatformName = keyof typeof startStandIn;
