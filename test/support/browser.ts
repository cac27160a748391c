import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { type Browser, chromium, type Page } from 'playwright-core';
import type { TestContext } from 'vitest';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

const executablePath =
  process.env.TEST_BROWSER ||
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export const hasBrowser = executablePath !== undefined;

export const viewports = {
  phone: { width: 360, height: 740 },
  desktop: { width: 1280, height: 860 },
};

let launched: Promise<Browser> | undefined;

/**
 * The one browser of a test file: call `closeBrowser` in `afterAll`. Where none is installed, the
 * test is skipped with that reason, except in CI, where it fails.
 */
export function browserFor({ skip }: Pick<TestContext, 'skip'>): Promise<Browser> {
  if (!executablePath) {
    const reason = 'No Chromium on PATH. Install it, or name a browser in TEST_BROWSER.';
    if (process.env.CI) throw new Error(reason);
    skip(reason);
  }
  launched ??= chromium.launch({ executablePath });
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
