// Runs the demo and photographs the top of its report, for the README and the manual.
//   pnpm tsx scripts/report-picture.ts

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageRoot } from '@dialometer/core/installation';
import { runDemo } from '@dialometer/sandbox/demo';
import { browserFor, closeBrowser } from '../test/support/browser.ts';
import { scratchFolder } from './support/bench.ts';

const WIDTH = 1040;
const MARGIN = 28;

function skip(reason?: unknown): never {
  throw new Error(`${reason}`);
}

const path = join(packageRoot, 'docs', 'report.png');
const directory = scratchFolder();
try {
  const { report } = await runDemo({ directory });
  const browser = await browserFor({ skip });
  const page = await browser.newPage({
    viewport: { width: WIDTH, height: 900 },
    deviceScaleFactor: 1.5,
  });
  await page.goto(pathToFileURL(report).href);
  const { y, height } = (await page.locator('.summary').boundingBox())!;
  await page.screenshot({ path, clip: { x: 0, y: 0, width: WIDTH, height: y + height + MARGIN } });
  console.log(`Wrote ${path}.`);
} finally {
  await closeBrowser();
  rmSync(directory, { recursive: true, force: true });
}
