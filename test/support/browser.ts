import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { type Browser, chromium, type Page } from 'playwright-core';
import type { TestContext } from 'vitest';

const PROGRAMS = {
  chrome: ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'],
  firefox: ['firefox-esr', 'firefox'],
};
const VARIABLES = { chrome: 'TEST_BROWSER', firefox: 'TEST_FIREFOX' };

type Engine = keyof typeof PROGRAMS;

function pathOf(engine: Engine): string | undefined {
  return (
    process.env[VARIABLES[engine]] ||
    (process.env.PATH ?? '')
      .split(delimiter)
      .flatMap((folder) => PROGRAMS[engine].map((name) => join(folder, name)))
      .find((path) => existsSync(path))
  );
}

export const hasBrowser = pathOf('chrome') !== undefined;

/** Where it is not installed, the test is skipped with that reason, except in CI, where it fails. */
export function installedBrowser(engine: Engine, { skip }: Pick<TestContext, 'skip'>): string {
  const path = pathOf(engine);
  if (path) return path;
  const reason = `No ${PROGRAMS[engine][0]} on PATH. Install it, or name it in ${VARIABLES[engine]}.`;
  if (process.env.CI) throw new Error(reason);
  return skip(reason);
}

export const viewports = {
  phone: { width: 360, height: 740 },
  desktop: { width: 1280, height: 860 },
};

let launched: Promise<Browser> | undefined;

/** The one browser of a test file: call `closeBrowser` in `afterAll`. */
export function browserFor(test: Pick<TestContext, 'skip'>): Promise<Browser> {
  launched ??= chromium.launch({ executablePath: installedBrowser('chrome', test) });
  return launched;
}

export async function closeBrowser(): Promise<void> {
  await (await launched)?.close();
  launched = undefined;
}

/** What axe-core objects to, each as its rule and the elements at fault. */
export async function accessibilityViolations(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    'axe.run({ resultTypes: ["violations"], preload: false })',
  );
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' ')}`);
}

export function scrollsSideways(page: Page): Promise<boolean> {
  return page.evaluate(() => document.documentElement.scrollWidth > window.innerWidth);
}
