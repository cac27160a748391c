/** What a rater has in front of them. */
export interface Screen {
  readonly url: string;
  readonly status: number;
  readonly headers: Headers;
  readonly html: string;
}

export type Send = (url: string, init: RequestInit) => Response | Promise<Response>;

/** A person with a browser that knows only HTTP, forms and one cookie. */
export class Rater {
  cookie = '';
  readonly #send: Send;

  constructor(send: Send = fetch) {
    this.#send = send;
  }

  async open(url: string, fields?: Record<string, string>): Promise<Screen> {
    const response = await this.#send(url, {
      redirect: 'manual',
      headers: { cookie: this.cookie },
      ...(fields && { method: 'POST', body: new URLSearchParams(fields) }),
    });
    const { status, headers } = response;
    const html = await response.text();
    this.cookie = headers.get('set-cookie')?.split(';')[0] ?? this.cookie;
    const next = headers.get('location');
    return next ? this.open(new URL(next, url).href) : { url, status, headers, html };
  }

  /** Sends the screen's form, with the last option of each question unless `changes` differ. */
  send({ url, html }: Screen, changes: Record<string, string> = {}): Promise<Screen> {
    const action = /<form[^>]* action="([^"]*)"/.exec(html)?.[1] ?? url;
    return this.open(new URL(action, url).href, { ...filledForm(html), ...changes });
  }

  async start(link: string): Promise<Screen> {
    return this.send(await this.open(link));
  }

  /** Returns the screen after the last dialog. */
  async finish(screen: Screen): Promise<Screen> {
    return hasQuestions(screen) ? this.finish(await this.send(screen)) : screen;
  }
}

export function filledForm(html: string): Record<string, string> {
  const inputs = html.matchAll(/<input [^>]*name="([^"]+)" value="([^"]*)"/g);
  return Object.fromEntries([...inputs].map(([, name, value]) => [name, value]));
}

export function hasQuestions({ status, html }: Screen): boolean {
  return status === 200 && html.includes('name="step"');
}
