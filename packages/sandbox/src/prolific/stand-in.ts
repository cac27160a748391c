import { type Request, type StandIn, type StandInOptions, serveStandIn } from '../stand-in.ts';
import { found, ProlificAccount, refusal } from './account.ts';
import { studyRoutes } from './study-routes.ts';
import { submissionRoutes } from './submission-routes.ts';

export type ProlificStandIn = StandIn & {
  readonly platform: 'prolific';
  readonly account: ProlificAccount;
};

const environment = { PROLIFIC_API_TOKEN: 'stand-in-api-token' };
const routes = { ...studyRoutes, ...submissionRoutes };
const ID = /[0-9a-f]{24}/;

const nameOf = ({ method, url }: Request) =>
  `${method} ${url.pathname.replace(/^\/api\/v1/, '').replace(ID, ':id')}`;

/** Speaks Prolific's API as documented, for the calls that the adapter makes. */
export async function startProlific(options: StandInOptions = {}): Promise<ProlificStandIn> {
  const account = new ProlificAccount(options.balanceCents ?? Number.POSITIVE_INFINITY);
  const standIn = await serveStandIn(
    {
      contentType: 'application/json',
      environment,
      throttled: refusal('Request was throttled.', 429).reply,
      broken: refusal('Server error.', 500).reply,
      nameOf,
      answer(request) {
        const { url, headers } = request;
        if (headers.authorization !== `Token ${environment.PROLIFIC_API_TOKEN}`) {
          throw refusal('Invalid token.', 401);
        }
        const route = found(
          url.pathname.startsWith('/api/v1/') ? routes[nameOf(request)] : undefined,
        );
        const id = ID.exec(url.pathname)?.[0];
        const [status, body] = route({ account, id, url, body: JSON.parse(request.body || '{}') });
        return { status, body };
      },
    },
    options,
  );
  return Object.assign(standIn, { platform: 'prolific' as const, account });
}
