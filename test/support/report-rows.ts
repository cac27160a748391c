import { query } from '@dialometer/pipeline/query';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';

/** The rows of every view in the reports schema, as sorted JSON, without the columns that `skip` matches. */
export async function reportRows(
  workspace: Workspace,
  skip?: RegExp,
): Promise<Record<string, string[]>> {
  const views = await query(
    workspace,
    "select viewname from pg_views where schemaname = 'reports' order by 1",
  );
  const rowsByView: Record<string, string[]> = {};
  for (const [view] of views.rows) {
    const { columns, rows } = await query(workspace, `select * from reports.${view}`);
    const kept = [...columns.entries()].filter(([, name]) => !skip?.test(name));
    rowsByView[`${view}`] = rows
      .map((row) =>
        JSON.stringify(Object.fromEntries(kept.map(([index, name]) => [name, row[index]]))),
      )
      .sort();
  }
  return rowsByView;
}
