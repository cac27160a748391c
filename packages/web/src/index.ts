// The report and the server.

export {
  type Report,
  type ReportOptions,
  type RunOptions,
  type RunResult,
  run,
  writeReport,
} from './report/write-report.ts';
export { type RunningServer, type ServerOptions, startServer } from './server/start-server.ts';
