import { DialometerError } from '@dialometer/core/error';
import { listed } from '@dialometer/core/phrases';
import { type PlatformName, platformNames } from '@dialometer/crowd/platforms/policy';
import { DEFAULT_PORT } from './link.ts';

/** Where raters come from, and where they go. */
export interface VenueOptions {
  readonly platform?: PlatformName;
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

export type Venue = ReturnType<typeof checkVenue>;

const PROLIFIC_API = 'https://api.prolific.com';

export function checkVenue(options: VenueOptions) {
  const { platform = 'direct', url = `http://127.0.0.1:${DEFAULT_PORT}` } = options;
  const { invitedOnly, participantParam, completionCode, completionUrl } = options;
  if (!platformNames.includes(platform)) {
    refuse(`There is no platform "${platform}"`, `Use ${listed(platformNames, 'or')}.`);
  }
  const publicUrl = baseAddress('--url', url);
  const panel = { invitedOnly, participantParam, completionCode, completionUrl };
  if (platform === 'direct') {
    if ([participantParam, completionCode].some((text) => text?.trim() === '')) {
      refuse('--participant-param or --completion-code is empty', 'Give a value, or leave it out.');
    }
    if (completionUrl !== undefined) webAddress('--completion-url', completionUrl);
    return { platform, publicUrl, ...panel };
  }
  if (Object.values(panel).some(Boolean)) {
    refuse(
      `On ${platform}, the platform admits raters and takes them back`,
      'Leave out --invited-only, --participant-param and the --completion options.',
    );
  }
  const endpoint = endpointOf(platform, options.endpoint);
  const reachable = publicUrl.startsWith('https:') && !isLoopback(publicUrl);
  if (platform === 'prolific' && !reachable && !isLoopback(endpoint)) {
    refuse(
      `Prolific’s raters cannot safely reach ${publicUrl}`,
      'Give --url with the public https address of serve. docs/rating-page.md shows how to get one.',
    );
  }
  return { platform, publicUrl, endpoint };
}

function endpointOf(platform: PlatformName, given: string | undefined): string {
  if (given === undefined && platform === 'mturk') {
    throw new DialometerError('refused', 'Amazon closed Mechanical Turk on 2026-09-30', {
      remedy:
        'Use --platform prolific or --platform direct. A service that speaks MTurk’s API can be named with --endpoint.',
    });
  }
  const endpoint = baseAddress('--endpoint', given ?? PROLIFIC_API);
  if (endpoint.startsWith('https:') || isLoopback(endpoint)) return endpoint;
  return refuse('--endpoint would carry your secret unencrypted', 'Give an https address.');
}

/** It is stored, so it must not hold a secret. */
function baseAddress(option: string, text: string): string {
  const { origin, pathname, href } = webAddress(option, text);
  if (href === origin + pathname) return href.replace(/\/$/, '');
  return refuse(`${option} has a password, a query or a fragment`, 'Give only host and path.');
}

function webAddress(option: string, text: string): URL {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  return refuse(`${option} is not a web address`, 'Give one that starts with https://.');
}

function isLoopback(address: string): boolean {
  return /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(new URL(address).hostname);
}

function refuse(cause: string, remedy: string): never {
  throw new DialometerError('invalid-input', cause, { remedy });
}
