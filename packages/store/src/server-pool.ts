import { DialometerError } from '@dialometer/core/error';
import type pg from 'pg';
import { createPool, type Pool } from './pool.ts';

const OLDEST_MAJOR = 15;

/** What a server says that lacks TLS, or does not let this user connect with it. */
const TLS_REFUSED = /does not support SSL|pg_hba\.conf.*SSL/;

export function serverPool(url: string): Pool {
  let opening: Promise<pg.Pool> | undefined;
  return {
    async connect() {
      opening ??= openPool(url).catch((error) => {
        opening = undefined;
        throw error;
      });
      return (await opening).connect().catch(cannotConnect);
    },
    async end() {
      await (await opening?.catch(() => undefined))?.end();
    },
  };
}

/** For a library that makes its own connections: the address with which `pg` acts as psql does. */
export async function connectionString(url: string): Promise<string> {
  const pool = await openPool(url);
  await pool.end();
  return pool.options.connectionString as string;
}

/**
 * Gives `sslmode` the meaning that it has in psql. Left alone, `pg` checks the certificate in every
 * mode, never tries TLS unasked, and ignores PGSSLROOTCERT.
 * https://www.postgresql.org/docs/current/libpq-ssl.html#LIBPQ-SSL-SSLMODE-STATEMENTS
 */
async function openPool(url: string): Promise<pg.Pool> {
  const { PGSSLMODE, PGSSLROOTCERT } = process.env;
  const [address, query] = url.split(/\?(.*)/);
  const given = new URLSearchParams(query);
  // These two spellings are `pg`'s own.
  if (given.has('ssl') || (given.get('sslmode') ?? PGSSLMODE) === 'no-verify') {
    return checkedPool(url).catch(cannotConnect);
  }

  const rootCertificate = given.get('sslrootcert') ?? PGSSLROOTCERT;
  const sslmode =
    given.get('sslmode') ?? (PGSSLMODE || (given.has('sslrootcert') ? 'verify-full' : 'prefer'));
  given.set('uselibpqcompat', 'true');
  given.delete('sslrootcert');
  if (rootCertificate && rootCertificate !== 'system') given.set('sslrootcert', rootCertificate);

  function poolIn(mode: string) {
    given.set('sslmode', mode);
    return checkedPool(`${address}?${given}`);
  }
  if (rootCertificate === 'system') return poolIn('verify-full').catch(cannotConnect);
  if (sslmode !== 'prefer' && sslmode !== 'allow') return poolIn(sslmode).catch(cannotConnect);
  return poolIn('prefer')
    .catch((error) => (TLS_REFUSED.test(error.message) ? poolIn('disable') : Promise.reject(error)))
    .catch(cannotConnect);
}

async function checkedPool(connectionString: string): Promise<pg.Pool> {
  const pool = createPool({
    connectionString,
    application_name: 'dialometer',
    connectionTimeoutMillis: 30_000,
  });
  try {
    const { rows } = await pool.query(
      `select current_setting('server_version_num')::integer / 10000 as major`,
    );
    if (rows[0].major >= OLDEST_MAJOR) return pool;
    throw new DialometerError('storage', `This server runs PostgreSQL ${rows[0].major}`, {
      remedy: `Dialometer needs ${OLDEST_MAJOR} or later. Upgrade it, or unset DATABASE_URL to use the embedded database.`,
    });
  } catch (error) {
    await pool.end();
    throw error;
  }
}

/** The address stays out of the message: it may hold a password. */
function cannotConnect(cause: NodeJS.ErrnoException): never {
  if (cause instanceof DialometerError) throw cause;
  throw new DialometerError(
    'storage',
    `Cannot connect to PostgreSQL: ${cause.message || cause.code}`,
    { remedy: remedyFor(cause), cause },
  );
}

function remedyFor({ message, syscall }: NodeJS.ErrnoException): string {
  if (TLS_REFUSED.test(message)) {
    return 'The server refuses TLS. Turn it on there, or put sslmode=disable in DATABASE_URL.';
  }
  if (/no encryption|SSL required/.test(message)) {
    return 'The server may want TLS: put sslmode=require in DATABASE_URL. Otherwise check its pg_hba.conf.';
  }
  if (syscall === 'open' || /certificate|sslrootcert/i.test(message)) {
    return "The server's TLS certificate could not be checked. Give its CA's file as sslrootcert=FILE in DATABASE_URL, and use the host name that it was made for. sslmode=require without sslrootcert encrypts and does not check.";
  }
  return 'Check DATABASE_URL and that the server runs, or unset it to use the embedded database.';
}
