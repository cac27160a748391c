import { Ajv, type SchemaObject } from 'ajv';
import { type ProlificAccount, refusal } from './account.ts';

interface RouteCall {
  readonly account: ProlificAccount;
  /** The `:id` of the path. */
  readonly id: string | undefined;
  readonly url: URL;
  readonly body: unknown;
}

/** By method and path, as in "GET /studies/:id/". Each gives the status and the body. */
export type Routes = Record<string, (call: RouteCall) => [status: number, body?: unknown]>;

const ajv = new Ajv({ validateSchema: false });

/** A check of a request's body, in which all of these fields are required. */
export function bodyWith<Body>(properties: Record<string, SchemaObject>): (body: unknown) => Body {
  const required = Object.keys(properties);
  const isValid = ajv.compile<Body>({ type: 'object', properties, required });
  return (body) => {
    if (isValid(body)) return body;
    throw refusal(ajv.errorsText(isValid.errors));
  };
}

export const text = { type: 'string', minLength: 1 };
export const positive = { type: 'integer', minimum: 1 };

export function pageOf(all: readonly unknown[], url: URL) {
  const page = Number(url.searchParams.get('page') ?? 1);
  const size = Number(url.searchParams.get('page_size') ?? 20);
  const last = Math.max(1, Math.ceil(all.length / size));
  if (page > last) throw refusal('Invalid page.', 404);
  const next = new URL(url);
  next.searchParams.set('page', `${page + 1}`);
  return {
    results: all.slice((page - 1) * size, page * size),
    meta: { count: all.length },
    _links: { self: { href: url.href }, next: { href: page < last ? next.href : null } },
  };
}
