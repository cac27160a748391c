import { type QueryResult, readOnlyQuery } from '@dialometer/store/read-only-query';
import { locationOf } from './workspace/layout.ts';
import type { Workspace } from './workspace/workspace.ts';

/** Runs one SELECT. Nothing that it does is kept. `signal` frees the embedded database of it. */
export async function query(
  workspace: Workspace,
  statement: string,
  signal?: AbortSignal,
): Promise<QueryResult> {
  const { columns, rows } = await readOnlyQuery(locationOf(workspace), statement, signal);
  return { columns: distinctNames(columns), rows };
}

/** `select count(a), count(b)` names both columns "count", and an object would lose one. */
function distinctNames(columns: readonly string[]): string[] {
  const taken = new Set<string>();
  for (const column of columns) {
    let name = column;
    for (let copy = 2; taken.has(name); copy++) name = `${column}_${copy}`;
    taken.add(name);
  }
  return [...taken];
}
