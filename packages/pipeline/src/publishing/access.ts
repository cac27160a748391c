import { advice, option } from '@dialometer/core/advice';
import { DialometerError, invalid } from '@dialometer/core/error';
import { isLoopback } from '@dialometer/core/loopback';
import { type PaidPlatform, type Platform, pays } from '@dialometer/crowd/platforms/platform';
import { DEFAULT_URL } from '../batches/link.ts';

/** How we reach a platform, how its raters get in, and where they go afterwards. */
export interface AccessOptions {
  /** The platform's API. MTurk has no default. */
  readonly endpoint?: string;
  /** Where raters reach `serve`. */
  readonly url?: string;
  readonly invitedOnly?: boolean;
  /** The query parameter in which a panel names its participant. */
  readonly participantParam?: string;
  readonly completionCode?: string;
  /** `{participant}` stands for the rater's id. */
  readonly completionUrl?: string;
}

export type Access = Omit<AccessOptions, 'url'> & { readonly publicUrl: string };

export function checkAccess(platform: Platform, options: AccessOptions): Access {
  const { invitedOnly, participantParam, completionCode, completionUrl } = options;
  const publicUrl = baseAddress('url', options.url ?? DEFAULT_URL);
  const panel = { invitedOnly, participantParam, completionCode, completionUrl };
  if (pays(platform)) {
    refuseOptions(panel, `On ${platform.name}, the platform admits raters and takes them back`);
    return { publicUrl, endpoint: checkEndpoint(options.endpoint ?? defaultEndpoint(platform)) };
  }
  for (const [name, text] of Object.entries({ participantParam, completionCode })) {
    if (text?.trim() === '')
      throw invalid(advice`${option(name)} is empty`, 'Give a value, or leave it out.');
  }
  if (completionUrl !== undefined) webAddress('completionUrl', completionUrl);
  return { publicUrl, ...panel };
}

/** For options that mean nothing on the chosen platform. */
export function refuseOptions(options: Record<string, unknown>, why: string): void {
  const given = Object.keys(options).find((name) => options[name]);
  if (given)
    throw invalid(
      why,
      advice`Leave out ${option(given)}, or choose another ${option('platform')}.`,
    );
}

/** Why the platform's raters could not get to our page. A stand-in's are on this machine. */
export function whyUnreachable(
  { title, hostedForm }: Platform,
  { endpoint, publicUrl }: Access,
): DialometerError | undefined {
  if (endpoint === undefined || isLoopback(endpoint) || hostedForm) return undefined;
  if (publicUrl.startsWith('https:') && !isLoopback(publicUrl)) return undefined;
  return invalid(
    `${title}’s raters cannot safely reach ${publicUrl}`,
    advice`Give ${option('url')} with the public https address of the rating page. docs/rating-page.md shows how to get one.`,
  );
}

function defaultEndpoint({ title, marketplace: { api } }: PaidPlatform): string {
  if ('endpoint' in api) return api.endpoint;
  throw new DialometerError('refused', api.closed, {
    remedy: advice`Use ${option('platform', 'prolific')} or ${option('platform', 'direct')}. A service that speaks ${title}’s API can be named with ${option('endpoint')}.`,
  });
}

function checkEndpoint(text: string): string {
  const endpoint = baseAddress('endpoint', text);
  if (endpoint.startsWith('https:') || isLoopback(endpoint)) return endpoint;
  throw invalid(
    advice`${option('endpoint')} would carry your secret unencrypted`,
    'Give an https address.',
  );
}

/** It is stored, so it must not hold a secret. */
function baseAddress(name: string, text: string): string {
  const { origin, pathname, href } = webAddress(name, text);
  if (href === origin + pathname) return href.replace(/\/$/, '');
  throw invalid(
    advice`${option(name)} has a password, a query or a fragment`,
    'Give only host and path.',
  );
}

function webAddress(name: string, text: string): URL {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw invalid(
    advice`${option(name)} is not a web address`,
    'Give one that starts with https://.',
  );
}
