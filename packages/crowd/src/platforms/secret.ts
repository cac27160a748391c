import { DialometerError } from '@dialometer/core/error';

/** Where secrets come from. They go no further than the platform. */
export type Environment = Readonly<Record<string, string | undefined>>;

export function requireSecret(environment: Environment, name: string): string {
  const secret = environment[name]?.trim();
  if (secret) return secret;
  throw new DialometerError('not-ready', `The environment variable ${name} is not set`, {
    remedy: 'Set it and run the command again. Secrets are read from there only, and never stored.',
  });
}
