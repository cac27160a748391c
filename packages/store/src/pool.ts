import pg from 'pg';

export interface Pool {
  connect(): Promise<pg.PoolClient>;
  /** Stops the query that this pool's transaction is running, where it would hold up others. */
  abandonQuery?(): void;
  end(): Promise<void>;
}

export function createPool(config: pg.PoolConfig): pg.Pool {
  // Our counts and sums fit a double, and `pg` would return them as strings.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);

  const pool = new pg.Pool({ ...config, types });
  // A lost connection fails the query that needs it. Unheard, the event would end the process.
  const ignore = () => {};
  return pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
}
