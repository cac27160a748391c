import { setImmediate } from 'node:timers/promises';

/** Of ratings or scores. */
export const PAGE_ROWS = 10_000;

/** Gathers items until their sizes add up to `limit`. */
export async function* pagesOf<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  limit: number,
  sizeOf: (item: Item) => number = () => 1,
): AsyncGenerator<Item[]> {
  let page: Item[] = [];
  let size = 0;
  for await (const item of items) {
    page.push(item);
    size += sizeOf(item);
    if (size < limit) continue;
    yield page;
    [page, size] = [[], 0];
  }
  if (page.length > 0) yield page;
}

/** Writes each page while the next one is being read. */
export async function writeOverlapped<Page>(
  pages: AsyncIterable<Page>,
  write: (page: Page) => Promise<void>,
): Promise<void> {
  let writing = Promise.resolve();
  try {
    for await (const page of pages) {
      await writing;
      writing = write(page);
      // It is awaited later, and must not count as unhandled until then.
      writing.catch(() => {});
      // Reading would otherwise hold the thread before the request has gone out.
      await setImmediate();
    }
  } finally {
    await writing;
  }
}
