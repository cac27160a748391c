import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { advice, option } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { DEFAULT_PORT } from '@dialometer/pipeline/batches/link';
import { checkReadiness } from '@dialometer/pipeline/rating/service';
import { watchRounds } from '@dialometer/pipeline/rounds/watch';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { getRequestListener } from '@hono/node-server';
import { dashboardSecret } from '../dashboard/access.ts';
import { dashboardLink } from '../dashboard/routes.ts';
import { type AppOptions, createApp } from './app.ts';

export interface ServerOptions extends AppOptions {
  /** 0 picks a free one. */
  readonly port?: number;
  readonly host?: string;
}

export interface RunningServer {
  /** With the path prefix, and without a trailing slash. */
  readonly url: string;
  /** Holds the owner's secret. */
  readonly dashboard: string;
  /** Lets the requests under way finish. */
  close(): Promise<void>;
}

const REQUEST_TIMEOUT_MS = 30_000;
/** Longer than proxies keep an idle connection, so that they never reuse one as it closes. */
const KEEP_ALIVE_MS = 130_000;
const GRACE_MS = 2000;

export async function startServer(
  workspace: Workspace,
  options: ServerOptions = {},
): Promise<RunningServer> {
  const { port = DEFAULT_PORT, host = '127.0.0.1', pathPrefix = '' } = options;
  await checkReadiness(workspace, options);

  const secret = dashboardSecret(options.secret);
  const app = createApp(workspace, { ...options, secret });
  const server = createServer(
    { requestTimeout: REQUEST_TIMEOUT_MS, keepAliveTimeout: KEEP_ALIVE_MS },
    getRequestListener(app.fetch),
  );
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const why = code === 'EADDRINUSE' ? 'another program is using it' : message;
    throw new DialometerError('refused', `Cannot listen on port ${port} of ${host}: ${why}`, {
      remedy: advice`Choose another ${option('port')} or ${option('host')}, and publish batches with that address.`,
      cause,
    });
  }

  const bound = (server.address() as AddressInfo).port;
  const url = `http://${isIPv6(host) ? `[${host}]` : host}:${bound}${pathPrefix}`;
  // These pages first read the whole corpus, so they are made here, where no reader waits for them.
  for (const page of ['', 'weak-spots', 'dialogs']) {
    await app.request(dashboardLink(`http://localhost${pathPrefix}`, secret, page));
  }
  const stopWatching = watchRounds(workspace);
  return {
    url,
    dashboard: dashboardLink(url, secret),
    async close() {
      await stopWatching();
      const impatience = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await once(server.close(), 'close');
      clearTimeout(impatience);
    },
  };
}
