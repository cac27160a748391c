const RIGHT_TO_LEFT =
  /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/gu;
const NO_EVIDENCE = /\[[^[\]]*\]|https?:\S+|\P{L}/gu;

/**
 * The direction of most of the letters. `dir="auto"` goes by the first one, which may belong to a
 * placeholder such as [name] or to a product's name.
 */
export function directionOf(text: string): 'ltr' | 'rtl' {
  if (text.search(RIGHT_TO_LEFT) < 0) return 'ltr';
  const letters = text.replace(NO_EVIDENCE, '');
  return 2 * letters.replace(RIGHT_TO_LEFT, '').length < letters.length ? 'rtl' : 'ltr';
}
