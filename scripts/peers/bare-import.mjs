// The least that an import can do: parse each line, and insert the lines in bulk.
// Usage: node bare-import.mjs FILE CONNECTION_STRING

import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import pg from 'pg';

const [file, connectionString] = process.argv.slice(2);
const client = new pg.Client({ connectionString });
await client.connect();
await client.query('create table bare (id text primary key, dialog json)');

let [ids, lines] = [[], []];
async function insert() {
  await client.query('insert into bare select * from unnest($1::text[], $2::json[])', [ids, lines]);
  [ids, lines] = [[], []];
}
for await (const line of createInterface({ input: createReadStream(file) })) {
  ids.push(JSON.parse(line).id);
  lines.push(line);
  if (ids.length === 1000) await insert();
}
await insert();
await client.end();
