// A client may send all of the history with a request, a window of it, or none. It may also leave
// out tool calls, or send its instructions anew.

import { isUserTurn, type Turn, withoutInstructions } from '@dialometer/core/dialog';

/** The same for a turn and its copy in another request or export. */
export function turnKey({ speaker, text }: Turn): string {
  return `${speaker}:${text.trim()}`;
}

/** The turns of a request that are new to its session. */
export function newTurns(soFar: readonly Turn[], request: readonly Turn[]): Turn[] {
  const rest = afterWholeCopy(soFar, request);
  if (rest) return rest;
  // The request's last user turn is its reason, so it is new even if it was said before.
  const history = request.slice(0, Math.max(0, request.findLastIndex(isUserTurn)));
  return request
    .slice(lengthOfCopy(soFar, history))
    .filter(({ speaker }) => speaker !== 'instruction' || soFar.length === 0);
}

/** After a tool's result, the whole session is sent again, with the same last question. */
function afterWholeCopy(soFar: readonly Turn[], request: readonly Turn[]): Turn[] | undefined {
  if (soFar.length === 0 || request.length < soFar.length) return undefined;
  const [known, sent] = [withoutInstructions(soFar), withoutInstructions(request)];
  const isCopied =
    known.length < sent.length &&
    known.every((turn, at) => turnKey(turn) === turnKey(sent[at] as Turn));
  return isCopied ? sent.slice(known.length) : undefined;
}

function lengthOfCopy(soFar: readonly Turn[], history: readonly Turn[]): number {
  const positionOf = (known: Turn | undefined) =>
    known ? history.findLastIndex((turn) => turnKey(turn) === turnKey(known)) : -1;
  const last = positionOf(soFar.findLast(({ speaker }) => !/instruction|tool/.test(speaker)));
  if (last >= 0) return last + 1;
  // The history may word a reply otherwise than the log did, but not what the user said.
  const asked = positionOf(soFar.findLast(isUserTurn));
  if (asked < 0) return 0;
  const next = history.findIndex((turn, index) => index > asked && isUserTurn(turn));
  return next < 0 ? history.length : next;
}
