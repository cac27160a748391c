import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

/** The end of a reply to a commit, or to a write outside a transaction. */
const COMMITTED = /(COMMIT|(INSERT 0|UPDATE|DELETE) [1-9]\d*)\0Z\0\0\0.I$/s;

/** A proxy to a PostgreSQL server, which tells of each commit before its client hears of it. */
export async function watchCommits(databaseUrl: string, onCommit: () => void) {
  const url = new URL(databaseUrl);
  const upstream = { host: url.hostname, port: Number(url.port || 5432), noDelay: true };
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect(upstream);
    server.on('data', (reply) => COMMITTED.test(reply.toString('latin1')) && onCommit());
    pipeline(client, server, client, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  url.host = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  return { databaseUrl: url.href, close: () => proxy.close() };
}
