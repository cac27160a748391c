import { type Request, type StandIn, type StandInOptions, serveStandIn } from '../stand-in.ts';
import { MTurkAccount } from './account.ts';
import { operations } from './operations.ts';
import { checkInput, isOperation } from './requests.ts';

export type MTurkStandIn = StandIn & { readonly platform: 'mturk'; readonly account: MTurkAccount };

const environment = {
  AWS_ACCESS_KEY_ID: 'STANDINACCESSKEY',
  AWS_SECRET_ACCESS_KEY: 'stand-in-secret-key',
};
const CREDENTIAL = new RegExp(
  `^AWS4-HMAC-SHA256 Credential=${environment.AWS_ACCESS_KEY_ID}/\\d{8}/us-east-1/mturk-requester/aws4_request,`,
);

const failure = (status: number, __type: string, Message: string) => ({
  status,
  body: { __type, Message },
});

const nameOf = ({ headers }: Request) =>
  `${headers['x-amz-target']}`.replace('MTurkRequesterServiceV20170117.', '');

/** Speaks MTurk's wire protocol, for the operations that the adapter uses. */
export async function startMTurk(options: StandInOptions = {}): Promise<MTurkStandIn> {
  const account = new MTurkAccount(options.balanceCents ?? Number.POSITIVE_INFINITY);
  const standIn = await serveStandIn(
    {
      contentType: 'application/x-amz-json-1.1',
      environment,
      throttled: failure(400, 'ThrottlingException', 'Rate exceeded'),
      broken: failure(500, 'ServiceFault', 'The service failed.'),
      nameOf,
      answer(request) {
        const name = nameOf(request);
        if (!CREDENTIAL.test(`${request.headers.authorization}`)) {
          return failure(400, 'UnrecognizedClientException', 'The security token is invalid.');
        }
        if (!isOperation(name)) return failure(400, 'UnknownOperationException', name);
        const input = checkInput(name, JSON.parse(request.body));
        return { status: 200, body: operations[name](account, input) };
      },
    },
    options,
  );
  return Object.assign(standIn, { platform: 'mturk' as const, account });
}
