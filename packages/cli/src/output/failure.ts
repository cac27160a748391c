import { inWords, type Wording } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { printAside } from './terminal.ts';

const DISK_FULL = 'Free some disk space and run the command again. Nothing was half written.';
const NOT_WRITABLE = 'Check the permissions of that path, or choose another.';
const CONNECTION_LOST = 'The connection was lost. Run the command again: nothing was half written.';
const timeLimit = (setting: string) =>
  `The server stopped this at a time limit. Raise it, as with ALTER ROLE name SET ${setting} = 0, and run the command again.`;

/** By Node's error code or PostgreSQL's SQLSTATE. */
const remedies: Record<string, string> = {
  ENOENT: 'Check the path.',
  EISDIR: 'Name a file, not a folder.',
  ENOTDIR: 'Part of that path is a file. Check the path.',
  EEXIST: 'A file is in the way. Choose another path.',
  EACCES: NOT_WRITABLE,
  EPERM: NOT_WRITABLE,
  EROFS: NOT_WRITABLE,
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
  EADDRINUSE: 'Stop what is using that port, or choose another with --port.',
  ECONNRESET: CONNECTION_LOST,
  EPIPE: CONNECTION_LOST,
  '25006': 'This server is read-only. Point DATABASE_URL at the primary.',
  '25P03': timeLimit('idle_in_transaction_session_timeout'),
  '25P04': timeLimit('transaction_timeout'),
  '42501': 'Use a database role that owns the database.',
  '42P07': 'That database holds other tables. Give Dialometer a database of its own.',
  '53100': DISK_FULL,
  '55P03': timeLimit('lock_timeout'),
  '57014': timeLimit('statement_timeout'),
  '57P01': CONNECTION_LOST,
};

export function reportFailure(error: unknown, wording?: Wording): void {
  printAside(describeFailure(error, wording));
  if (process.env.DIALOMETER_DEBUG) console.error(error);
  process.exitCode = 1;
}

/** The cause and the remedy of anything thrown. */
export function describeFailure(error: unknown, wording?: Wording): string {
  if (error instanceof DialometerError) {
    const { message, remedy } = error.advice;
    return `Error: ${inWords(message, wording)}\n${inWords(remedy, wording)}`;
  }
  const { message = String(error), code = '' } = error as NodeJS.ErrnoException;
  return `Error: ${message}\n${remedyFor(code, message)}`;
}

function remedyFor(code: string, message: string): string {
  // `pg` gives a dropped connection no code.
  if (/^Connection terminated|is not queryable$/.test(message)) return CONNECTION_LOST;
  return (
    remedies[code] ??
    'This may be a bug. Run it again with DIALOMETER_DEBUG=1, and report the trace.'
  );
}
