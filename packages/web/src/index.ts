// The report and the server.

export { type RunOptions, type RunResult, run } from './report/run.ts';
export { type Report, type ReportOptions, writeReport } from './report/write-report.ts';
export { type RunningServer, type ServerOptions, startServer } from './server/start-server.ts';
