import { DialometerError } from '@dialometer/core/error';
import { createPool, type Pool } from './pool.ts';

export function serverPool(url: string): Pool {
  const pool = createPool({
    connectionString: url,
    application_name: 'dialometer',
    connectionTimeoutMillis: 30_000,
  });
  return {
    end: () => pool.end(),
    async connect() {
      try {
        return await pool.connect();
      } catch (cause) {
        // The address stays out of the message: it may hold a password.
        const { message, code } = cause as NodeJS.ErrnoException;
        throw new DialometerError('storage', `Cannot connect to PostgreSQL: ${message || code}`, {
          remedy:
            'Check DATABASE_URL and that the server runs, or unset it to use the embedded database.',
          cause,
        });
      }
    },
  };
}
