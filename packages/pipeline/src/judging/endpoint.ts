import { existsSync } from 'node:fs';
import { advice, option } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import { isLoopback } from '@dialometer/core/loopback';
import { type Environment, requireSecret } from '@dialometer/crowd/platforms/secret';
import { readJsonFile } from '@dialometer/formats/json-file';
import { writeFileAtomically } from '@dialometer/formats/output/atomic-file';
import type { Judge } from '@dialometer/store/judging/judges';
import { endpointsFile } from '../workspace/layout.ts';

export const KEY_VARIABLE = 'DIALOMETER_JUDGE_API_KEY';

export interface Endpoint {
  /** Without `/chat/completions`. */
  readonly url: string;
  /** Part of a judge's version. A local server is the same one on any port. */
  readonly provider: string;
  readonly isLocal: boolean;
}

/** Its errors do not repeat the address, which may hold a key. */
export function endpointAt(address: string): Endpoint {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const isLocal = url?.protocol.startsWith('http') === true && isLoopback(address);
  if (!url || (url.protocol !== 'https:' && !isLocal)) {
    throw invalid(
      'The endpoint must be an https address, or an http one on this machine',
      advice`Give one such as ${option('endpoint', 'https://api.openai.com/v1')} or ${option('endpoint', 'http://127.0.0.1:8080/v1')}.`,
    );
  }
  if (url.username || url.password || url.search) {
    throw invalid(
      'The endpoint has a user name, a password or a query',
      `Leave that out, and put the key in ${KEY_VARIABLE}.`,
    );
  }
  const path = url.pathname.replace(/(\/chat\/completions)?\/*$/, '');
  return { url: url.origin + path, provider: isLocal ? 'local' : url.host + path, isLocal };
}

export function keyFor({ isLocal }: Endpoint, environment: Environment = process.env) {
  if (isLocal && !environment[KEY_VARIABLE]?.trim()) return undefined;
  const key = requireSecret(environment, KEY_VARIABLE);
  if (/^[!-~]+$/.test(key)) return key;
  throw invalid(`${KEY_VARIABLE} has characters that no key has`, 'Copy the key again.');
}

// The endpoints that the user has named are in a file of their own, which no backup holds.

const nameOf = ({ corpusId, digest }: Judge) => `${corpusId} ${digest}`;

async function namedEndpoints(directory: string): Promise<Record<string, string>> {
  const file = endpointsFile(directory);
  return existsSync(file) ? ((await readJsonFile(file)) as Record<string, string>) : {};
}

export async function rememberEndpoint(directory: string, judge: Judge, { url }: Endpoint) {
  const named = { ...(await namedEndpoints(directory)), [nameOf(judge)]: url };
  await writeFileAtomically(endpointsFile(directory), `${JSON.stringify(named, null, 2)}\n`);
}

export async function rememberedEndpoint(directory: string, judge: Judge) {
  const address = (await namedEndpoints(directory))[nameOf(judge)];
  return address === undefined ? undefined : endpointAt(address);
}
