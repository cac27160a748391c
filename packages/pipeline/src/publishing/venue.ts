import { DialometerError, invalid } from '@dialometer/core/error';
import { listed } from '@dialometer/core/phrases';
import { PLATFORM_NAMES, type PlatformName } from '@dialometer/core/platform-names';
import { paidPlatforms } from '@dialometer/crowd/platforms/paid-platforms';
import type { Platform } from '@dialometer/crowd/platforms/platform';
import { DEFAULT_URL } from '../batches/link.ts';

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

export function checkVenue(options: VenueOptions) {
  const { platform = 'direct', url = DEFAULT_URL } = options;
  const { invitedOnly, participantParam, completionCode, completionUrl } = options;
  if (!PLATFORM_NAMES.includes(platform)) {
    throw invalid(`There is no platform "${platform}"`, `Use ${listed(PLATFORM_NAMES, 'or')}.`);
  }
  const publicUrl = baseAddress('--url', url);
  const panel = { invitedOnly, participantParam, completionCode, completionUrl };
  if (platform === 'direct') {
    if ([participantParam, completionCode].some((text) => text?.trim() === '')) {
      throw invalid(
        '--participant-param or --completion-code is empty',
        'Give a value, or leave it out.',
      );
    }
    if (completionUrl !== undefined) webAddress('--completion-url', completionUrl);
    return { platform, publicUrl, ...panel };
  }
  if (Object.values(panel).some(Boolean)) {
    throw invalid(
      `On ${platform}, the platform admits raters and takes them back`,
      'Leave out --invited-only, --participant-param and the --completion options.',
    );
  }
  const endpoint = checkEndpoint(options.endpoint ?? defaultEndpoint(paidPlatforms[platform]));
  return { platform, publicUrl, endpoint };
}

/** Why the platform's raters could not get to our page. A stand-in's are on this machine. */
export function whyUnreachable(venue: Venue): DialometerError | undefined {
  if (venue.platform === 'direct' || isLoopback(venue.endpoint)) return undefined;
  const { title, hostsForm } = paidPlatforms[venue.platform];
  const { publicUrl } = venue;
  if (hostsForm || (publicUrl.startsWith('https:') && !isLoopback(publicUrl))) return undefined;
  return invalid(
    `${title}’s raters cannot safely reach ${publicUrl}`,
    'Give --url with the public https address of serve. docs/rating-page.md shows how to get one.',
  );
}

function defaultEndpoint({ title, api }: Platform): string {
  if ('endpoint' in api) return api.endpoint;
  throw new DialometerError('refused', api.closed, {
    remedy: `Use --platform prolific or --platform direct. A service that speaks ${title}’s API can be named with --endpoint.`,
  });
}

function checkEndpoint(text: string): string {
  const endpoint = baseAddress('--endpoint', text);
  if (endpoint.startsWith('https:') || isLoopback(endpoint)) return endpoint;
  throw invalid('--endpoint would carry your secret unencrypted', 'Give an https address.');
}

/** It is stored, so it must not hold a secret. */
function baseAddress(option: string, text: string): string {
  const { origin, pathname, href } = webAddress(option, text);
  if (href === origin + pathname) return href.replace(/\/$/, '');
  throw invalid(`${option} has a password, a query or a fragment`, 'Give only host and path.');
}

function webAddress(option: string, text: string): URL {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw invalid(`${option} is not a web address`, 'Give one that starts with https://.');
}

function isLoopback(address: string): boolean {
  return /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(new URL(address).hostname);
}
