/** Words that name no topic. In other languages, such words are dropped only for being common. */
const STOP_WORDS = new Set(
  `about after again all also and any anything are around back because been before being but can
  cannot cant could day did didnt does doesnt doing dont for from get getting give going good got had
  has have having hello help her here hey him his hoping how ill into its ive just know let like look
  looking make may maybe might more morning much need needed needs not now off okay one only other our
  out over please possible quick really see she should some something still such sure tell than thank
  thanks that thats the their them then there these they think this those today too try trying very
  want wanted wants was way well were what whats when where which while who why will with wondering
  would yeah yes you your youre
  assistant user agent conversation dialog`.split(/\s+/),
);

const UNSPACED = /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}]/u;
const segmenter = new Intl.Segmenter('und', { granularity: 'word' });
const STAND_IN = /\[[\w ]+\]/g;
const BEYOND_ASCII = /[^ -~\s]/;

/** In lower case and in order, without numbers and masked values. */
export function wordsOf(text: string): string[] {
  const plain = text.replace(STAND_IN, ' ').toLowerCase().replace(/['’]/g, '');
  // Each way to find words is several times slower than the one before it.
  if (!BEYOND_ASCII.test(plain)) return plain.match(/\b[a-z_]+\b/g) ?? [];
  const words = UNSPACED.test(plain)
    ? Array.from(segmenter.segment(plain)).flatMap((part) => (part.isWordLike ? part.segment : []))
    : (plain.match(/[\p{L}\p{M}\p{N}_]+/gu) ?? []);
  return words.filter((word) => !/\p{N}/u.test(word));
}

export function contentWordsOf(text: string): string[] {
  return wordsOf(text).filter(
    (word) => word.length >= (UNSPACED.test(word) ? 2 : 3) && !STOP_WORDS.has(word),
  );
}

export function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?])\s+|(?<=[。！？])|\n+/).filter((sentence) => sentence.trim());
}
