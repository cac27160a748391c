const TAG = '(?:think|thinking|thought|reasoning|scratchpad)';
const ANY_TAG = new RegExp(`</?${TAG}>`, 'i');
/** A tag in Markdown code is part of the reply, as when an assistant explains how to write a prompt. */
const CODE = '(?<code>```.*?```|`[^`\\n]*`)';
/** A reply can be cut off before the closing tag. */
const ENCLOSED = String.raw`<(?<tag>${TAG})>(?<enclosed>.*?)(?:</\k<tag>>\s*|$)`;
const LONE_CLOSING_TAG = String.raw`</${TAG}>\s*`;
const PART = new RegExp([CODE, ENCLOSED, LONE_CLOSING_TAG].join('|'), 'gis');

/** Separates what a model said from the reasoning that it wrote between tags such as <think>. */
export function splitReasoning(text: string): { speech: string; thoughts: string[] } {
  const thoughts: string[] = [];
  if (!ANY_TAG.test(text)) return { speech: text, thoughts };
  let speech = '';
  let end = 0;
  for (const { 0: part, index, groups: { code, enclosed } = {} } of text.matchAll(PART)) {
    // Some chat templates put the opening tag into the prompt, so that a reply starts inside it.
    const endsOpening = code === undefined && enclosed === undefined && end === 0;
    if (enclosed === undefined && !endsOpening) continue;
    const before = text.slice(end, index);
    if (!endsOpening) speech += before;
    const thought = (enclosed ?? before).trim();
    if (thought) thoughts.push(thought);
    end = index + part.length;
  }
  return { speech: end === 0 ? text : (speech + text.slice(end)).trim(), thoughts };
}
