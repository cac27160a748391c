import type { html } from 'hono/html';

/** What the `html` tag returns: every value in it has been escaped. */
export type Markup = ReturnType<typeof html>;
