const TAG = '(?:think|thinking|thought|reasoning|scratchpad)';
const ANY_TAG = new RegExp(`</?${TAG}>`, 'i');
/** A reply can be cut off before the closing tag, and a chat template can hold the opening one. */
const REASONING = new RegExp(
  String.raw`<(${TAG})>(.*?)(?:</\1>\s*|$)|^((?:(?!<${TAG}>).)*?)</${TAG}>\s*`,
  'gis',
);

/** Separates what a model said from the reasoning that it wrote between tags such as <think>. */
export function splitReasoning(text: string): { speech: string; thoughts: string[] } {
  const thoughts: string[] = [];
  if (!ANY_TAG.test(text)) return { speech: text, thoughts };
  const speech = text.replace(REASONING, (_, _tag, enclosed?: string, unopened = '') => {
    const thought = (enclosed ?? unopened).trim();
    if (thought) thoughts.push(thought);
    return '';
  });
  return { speech: speech.trim(), thoughts };
}
