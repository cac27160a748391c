import { MTurk } from '@aws-sdk/client-mturk';
import { htmlQuestion } from '@dialometer/crowd/platforms/mturk/form';
import { expect, it, onTestFinished, vi } from 'vitest';
import type { StandInOptions } from '../stand-in.ts';
import { startMTurk } from './stand-in.ts';

vi.stubEnv('AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED', 'true');

const hit = {
  Title: 'A title',
  Description: 'A description',
  Reward: '0.50',
  AssignmentDurationInSeconds: 600,
  LifetimeInSeconds: 600,
  Question: htmlQuestion('<p>Hello</p>'),
};

async function connect(options?: StandInOptions) {
  const { endpoint, environment, account, close } = await startMTurk(options);
  onTestFinished(close);
  const credentials = {
    accessKeyId: environment.AWS_ACCESS_KEY_ID!,
    secretAccessKey: environment.AWS_SECRET_ACCESS_KEY!,
  };
  const fixed = { region: 'us-east-1', defaultsMode: 'standard', maxAttempts: 1 } as const;
  return { account, sdk: new MTurk({ endpoint, credentials, ...fixed }) };
}

it.each([
  { Reward: 'abc' },
  { Title: undefined },
  { LifetimeInSeconds: 29 },
  { Question: hit.Question.replace('Hello', '🚌') },
  { Question: hit.Question.replace('Hello', 'é'.repeat(33_000)) },
])('refuses a HIT that breaks a limit (%#)', async (change) => {
  const { sdk } = await connect();
  const created = sdk.createHIT({ ...hit, ...change });
  await expect(created).rejects.toMatchObject({ name: 'ParameterValidationError' });
});

it('refuses a token for 24 hours, and then makes a duplicate', async () => {
  const { sdk, account } = await connect();
  const create = () => sdk.createHIT({ ...hit, UniqueRequestToken: 'once' });
  const { HIT } = await create();
  await expect(create()).rejects.toThrow(HIT!.HITId);
  account.skip(24 * 3600);
  await create();
  expect(account.hits.size).toBe(2);
});

it('gives pages of ten, and throttles', async () => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const { sdk } = await connect({ callsPerSecond: 12 });
  for (let count = 0; count < 11; count++) await sdk.createHIT(hit);
  expect(await sdk.listHITs({})).toMatchObject({ NumResults: 10, NextToken: expect.any(String) });
  await expect(sdk.listHITs({})).rejects.toMatchObject({ name: 'ThrottlingException' });
});
