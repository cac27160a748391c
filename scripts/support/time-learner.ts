// Our side of bench-learners.ts, the twin of peers/learners.py: time-learner.ts METHOD JOB_FILE.

import { readFileSync } from 'node:fs';
import { learnerNamed } from '@dialometer/ssl/learners';

export interface Job {
  /** A file of doubles, row after row. */
  readonly rows: string;
  readonly features: readonly string[];
  /** Co-training's views, as columns. */
  readonly views: readonly (readonly number[])[];
  readonly draws: readonly { readonly shown: readonly number[]; readonly good: boolean[] }[];
}

/** For each draw, the CPU time and the probabilities of the rows whose label was not shown. */
export interface Timings {
  readonly seconds: readonly number[];
  readonly pGood: readonly number[][];
  readonly megabytes: number;
}

const [method, jobFile] = process.argv.slice(2) as [string, string];
const job: Job = JSON.parse(readFileSync(jobFile, 'utf8'));
// As many rounds as the peer runs, which is more than our default.
const learner = learnerNamed(method, method === 'co-training' ? { rounds: 30 } : {});

const data = new Float64Array(new Uint8Array(readFileSync(job.rows)).buffer);
const columns = learner.features.columns.map((name) => job.features.indexOf(name));
const examples = Array.from({ length: data.length / job.features.length }, (_, row) => ({
  system: 'resampled',
  values: Float32Array.from(columns, (at) =>
    at < 0 ? NaN : data[row * job.features.length + at]!,
  ),
}));

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

const runs = job.draws.map(({ shown, good }) => {
  const labelled = shown.map((row, i) => ({
    ...examples[row]!,
    good: good[i]!,
    rating: +good[i]!,
  }));
  const unlabelled = examples.filter((_, row) => !shown.includes(row));
  const start = cpuSeconds();
  const scale = { min: 0, max: 1, threshold: 0.5 };
  const { pGood } = learner.predict(
    learner.fit({ labelled, unlabelled, scale, seed: 1 }),
    unlabelled,
  );
  return { seconds: cpuSeconds() - start, pGood };
});

const timings: Timings = {
  megabytes: process.resourceUsage().maxRSS / 1024,
  seconds: runs.map(({ seconds }) => seconds),
  pGood: runs.map(({ pGood }) => Array.from(pGood)),
};
console.log(JSON.stringify(timings));
