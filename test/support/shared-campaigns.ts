import type { PlatformName } from '@dialometer/sandbox/start-stand-in';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { type CampaignOptions, campaignOn } from './campaign.ts';
import {
  type DatabaseKind,
  databaseKinds,
  type TestWorkspace,
  testWorkspace,
} from './workspace.ts';

/** One workspace for the surrounding suite, in which each test starts campaigns of its own. */
export function sharedCampaigns(kind: DatabaseKind | undefined = databaseKinds.at(-1)) {
  let workspace: TestWorkspace;
  beforeAll(async () => {
    workspace = await testWorkspace(kind);
  });
  afterAll(() => workspace.close());
  return {
    get workspace() {
      return workspace;
    },
    async on<Name extends PlatformName>(platform: Name, options?: CampaignOptions) {
      const campaign = await campaignOn(workspace, platform, options);
      onTestFinished(() => campaign.standIn?.close());
      return campaign;
    },
  };
}
