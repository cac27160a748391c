// The program of a thread that does one job for the dashboard, and then ends.

import { parentPort, workerData } from 'node:worker_threads';
import { silentReporter } from '@dialometer/core/reporter';
import { connect } from '@dialometer/store/connect';
import { loadExtensions } from '../workspace/extensions.ts';
import { locationOf } from '../workspace/layout.ts';
import { jobs, type ThreadJob } from './jobs.ts';

const { job, scope, input, modules, ...rest } = workerData as ThreadJob;
const extensions = await loadExtensions(modules);
const db = connect(locationOf(rest));
const workspace = { ...rest, db, extensions, reporter: silentReporter, close: () => db.destroy() };
parentPort?.postMessage(await jobs[job](workspace, scope, input as never).finally(workspace.close));
