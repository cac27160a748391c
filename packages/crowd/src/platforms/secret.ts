import { DialometerError } from '@dialometer/core/error';
import type { Environment } from './market.ts';

export function requireSecret(environment: Environment, name: string): string {
  const secret = environment[name]?.trim();
  if (secret) return secret;
  throw new DialometerError('not-ready', `The environment variable ${name} is not set`, {
    remedy: 'Set it and run the command again. Secrets are read from there only, and never stored.',
  });
}
