// What an agent did with its tools. The text of a call is only compared with that of earlier calls.

import type { Turn } from '@dialometer/core/dialog';

export interface ToolUse {
  /** Each different thing that happened, with the tool that it is about: calls, order, failures. */
  readonly events: ReadonlyMap<string, { readonly tool: string; readonly failed?: true }>;
  readonly names: ReadonlySet<string>;
  readonly failures: number;
  /** Calls of a tool whose last call failed. */
  readonly retries: number;
  /** Calls with the same tool and arguments as an earlier one. */
  readonly repeats: number;
  /** Whether some tool failed the last time that it was called. */
  readonly unrecovered: boolean;
}

const UNNAMED = 'a tool';

export function toolUseOf(turns: readonly Turn[]): ToolUse {
  const events = new Map<string, { tool: string; failed?: true }>();
  const names = new Set<string>();
  const calls = new Set<string>();
  const failing = new Set<string>();
  let [failures, retries, repeats] = [0, 0, 0];
  let lastCalled: string | undefined;
  // Some logs hold only the results, and some name only the calls.
  const hasCalls = turns.some(
    ({ speaker, tool }) => speaker === 'tool' && tool?.phase !== 'result',
  );
  for (const { speaker, text, tool = {} } of turns) {
    if (speaker !== 'tool') continue;
    const isResult = tool.phase === 'result';
    const name = tool.name ?? (isResult ? lastCalled : undefined) ?? UNNAMED;
    if (!isResult || !hasCalls) {
      if (failing.has(name)) retries++;
      const call = `${name} ${text}`;
      if (tool.phase === 'call' && calls.has(call)) repeats++;
      calls.add(call);
      names.add(name);
      events.set(name, { tool: name });
      events.set(`${lastCalled ?? 'start'} > ${name}`, { tool: name });
      lastCalled = name;
    }
    if (tool.failed) {
      failures++;
      failing.add(name);
      events.set(`${name} fails`, { tool: name, failed: true });
    } else failing.delete(name);
  }
  if (lastCalled) events.set(`${lastCalled} > end`, { tool: lastCalled });
  return { events, names, failures, retries, repeats, unrecovered: failing.size > 0 };
}
