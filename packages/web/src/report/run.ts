import { type Imported, importAndLabel, type RunInput } from '@dialometer/pipeline/run';
import { takeNewAlerts } from '@dialometer/pipeline/scores/new-alerts';
import type { Alert } from '@dialometer/pipeline/scores/system-scores';
import { abortable, type Workspace } from '@dialometer/pipeline/workspace/workspace';
import { type Report, type ReportOptions, writeReport } from './write-report.ts';

export interface RunOptions extends RunInput, Omit<ReportOptions, 'out'> {
  /** By default, report.html. */
  readonly out?: string;
}

export type RunResult = Report &
  Imported & {
    /** Those of `alerts` that no earlier run has reported. */
    readonly newAlerts: readonly Alert[];
  };

/** Imports what it is given, validates, labels, scores and writes the report. Safe to repeat. */
export async function run(workspace: Workspace, options: RunOptions = {}): Promise<RunResult> {
  const { corpus, ...taken } = await importAndLabel(abortable(workspace, options), options);
  const { out = 'report.html' } = options;
  const report = await writeReport(workspace, { ...options, corpus, out });
  const newAlerts = await takeNewAlerts(workspace, { ...options, corpus }, report);
  return { ...report, ...taken, newAlerts };
}
