import type { Turn } from '@dialometer/core/dialog';

/** Each turn as "2.5 user: Hi" or "failed book: Sold out", with its start if it has one. */
export function script({ turns }: { turns: readonly Turn[] }): string[] {
  return turns.map(({ speaker, text, start, tool }) => {
    const who = tool ? [tool.failed ? 'failed' : tool.phase, tool.name] : [speaker];
    return `${[start, ...who].filter((word) => word !== undefined).join(' ')}: ${text}`;
  });
}
