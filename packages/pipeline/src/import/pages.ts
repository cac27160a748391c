import { queriesSent } from '@dialometer/store/pool';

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

/**
 * Keeps both this thread and the database busy: while one page is written, the next is prepared and
 * the one after it is read. `prepare` does a page's computing, and returns the function that writes it.
 */
export async function writeOverlapped<Page>(
  pages: AsyncIterable<Page>,
  prepare: (page: Page) => () => Promise<void>,
): Promise<void> {
  let write = async () => {};
  let writing = Promise.resolve();
  try {
    for await (const page of pages) {
      await writing;
      writing = write();
      await Promise.race([writing, queriesSent()]);
      write = prepare(page);
    }
  } finally {
    await writing;
  }
  await write();
}
