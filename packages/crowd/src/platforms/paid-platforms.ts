import { mturk } from './mturk/platform.ts';
import { prolific } from './prolific/platform.ts';

export const paidPlatforms = { prolific, mturk };
