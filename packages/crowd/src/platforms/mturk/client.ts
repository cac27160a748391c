import { MTurk, type RequestError } from '@aws-sdk/client-mturk';
import { CALL_TIMEOUT_MS, type Failure, pacedCaller } from '../calls.ts';
import { type Environment, requireSecret } from '../secret.ts';

export type MTurkCall = <Result>(request: (sdk: MTurk) => Promise<Result>) => Promise<Result>;

/** Every request that we make is safe to repeat, by its nature or by its token. */
export function mturkClient(endpoint: string, environment: Environment): MTurkCall {
  const credentials = {
    accessKeyId: requireSecret(environment, 'AWS_ACCESS_KEY_ID'),
    secretAccessKey: requireSecret(environment, 'AWS_SECRET_ACCESS_KEY'),
    sessionToken: environment.AWS_SESSION_TOKEN || undefined,
  };
  const secrets = Object.values(credentials).filter((secret) => secret !== undefined);
  // The version is pinned, so what later ones need of Node is no concern of the user's.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const sdk = new MTurk({
    endpoint,
    // Left to itself, the SDK asks a metadata address for any of these three.
    credentials,
    region: 'us-east-1',
    defaultsMode: 'standard',
    maxAttempts: 1,
    requestHandler: { requestTimeout: CALL_TIMEOUT_MS, throwOnRequestTimeout: true },
  });
  const call = pacedCaller('MTurk', secrets, describe);
  return (request) => call(() => request(sdk), 'repeatable');
}

function describe(error: unknown): Failure {
  const { name, message, TurkErrorCode, $metadata } = error as Partial<RequestError> & Error;
  const status = $metadata?.httpStatusCode ?? 0;
  if (status === 410) return { outcome: 'refused', message: 'the service has closed (HTTP 410)' };
  if (status === 429 || /Throttling/.test(name)) return { outcome: 'throttled', message };
  const outcome = status >= 400 && status < 500 ? 'refused' : 'unknown';
  return { outcome, message, reason: TurkErrorCode };
}
