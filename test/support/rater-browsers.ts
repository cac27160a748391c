// Raters bring their own browser, so their pages are tested in two. Puppeteer drives both, because
// Playwright needs a Firefox of its own making.

import axe from 'axe-core';
import puppeteer, { type Browser, type KeyInput, type Page } from 'puppeteer-core';
import { type TestContext, vi } from 'vitest';
import { installedBrowser } from './browser.ts';

export const ENGINES = ['chrome', 'firefox'] as const;

export const SCREENS = {
  laptop: { width: 1366, height: 650 },
  phone: { width: 360, height: 640 },
};

/** Chromium shows the light colours and Firefox the dark ones, so that axe sees both. */
export function launch(engine: (typeof ENGINES)[number], test: TestContext): Promise<Browser> {
  return puppeteer.launch({
    browser: engine,
    executablePath: installedBrowser(engine, test),
    // As Playwright does: containers seldom allow the sandbox.
    args: engine === 'chrome' ? ['--no-sandbox'] : [],
    extraPrefsFirefox: { 'layout.css.prefers-color-scheme.content-override': 0 },
  });
}

/** One tab, with what a rater does in it and sees of it. */
export class Tab {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  async navigating(action: () => Promise<unknown>): Promise<void> {
    await Promise.all([this.page.waitForNavigation(), action()]);
  }

  /** Presses the page's one visible button. */
  next(): Promise<void> {
    return this.navigating(() => this.page.click('button'));
  }

  /**
   * Presses the browser's Back button. A page that comes back from memory loads itself again, so
   * the first navigation may not be the last: this waits for a document newer than the one it left.
   */
  async back(): Promise<void> {
    const left = await this.page.evaluate(() => performance.timeOrigin);
    await this.navigating(() => this.page.evaluate(() => history.back()));
    const isNewer = (left: number) =>
      performance.timeOrigin > left && document.readyState === 'complete';
    await vi.waitUntil(() => this.page.evaluate(isNewer, left).catch(() => false), 30_000);
  }

  async start(link: string): Promise<void> {
    await this.page.goto(link);
    await this.next();
  }

  async press(...keys: KeyInput[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async text(selector = 'body'): Promise<string> {
    return (await this.texts(selector)).join('\n');
  }

  texts(selector: string): Promise<string[]> {
    return this.page.$$eval(selector, (all) =>
      // biome-ignore lint/performance/useDomNodeTextContent: only what is on show counts.
      all.filter((found) => found.checkVisibility()).map((found) => found.innerText),
    );
  }

  /** What the form would send for each answered question. */
  answers(): Promise<string[]> {
    return this.page.$$eval('.question :is(:checked,[type=text],textarea)', (all) =>
      all.map(({ value }) => value).filter(Boolean),
    );
  }

  scrolled(): Promise<number> {
    return this.page.evaluate(() => scrollY);
  }

  /** Whether the element's top and bottom are on the screen, with nothing over them. */
  sees(selector: string): Promise<boolean> {
    return this.page.$eval(selector, (element) => {
      const { top, bottom, left, width } = element.getBoundingClientRect();
      return [top + 2, bottom - 2].every((y) =>
        element.contains(document.elementFromPoint(left + width / 2, y)),
      );
    });
  }

  /** What axe-core objects to, and whatever is wider than its box. */
  async flaws(): Promise<string[]> {
    await this.page.evaluate(axe.source);
    return this.page.evaluate(async () => {
      const { violations } = await window.axe.run({ resultTypes: ['violations'], preload: false });
      const boxes = [
        ...document.querySelectorAll('html, .card, .fields, .option, .transcript > li > *'),
      ];
      return [
        ...violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' ')}`),
        ...boxes
          .filter((box) => box.scrollWidth > box.clientWidth + 1)
          .map((box) => `overflow: ${box.outerHTML.slice(0, 200)}`),
      ];
    });
  }
}
