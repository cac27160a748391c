// The rating page's own words. The translations are model-made.

import de from '../../../schemas/page-texts/de.json' with { type: 'json' };
import en from '../../../schemas/page-texts/en.json' with { type: 'json' };
import es from '../../../schemas/page-texts/es.json' with { type: 'json' };
import fr from '../../../schemas/page-texts/fr.json' with { type: 'json' };
import ja from '../../../schemas/page-texts/ja.json' with { type: 'json' };

export type TextName = keyof typeof en;

/** The part of a questionnaire that decides the page's words. */
export interface Localised {
  /** A BCP 47 tag. English by default. */
  language?: string;
  /** Replaces any of the page's own texts. */
  texts?: Partial<Record<TextName, string>>;
}

export const DEFAULT_LANGUAGE = 'en';

const TRANSLATIONS: Record<string, Record<TextName, string>> = { en, de, es, fr, ja };
export const PAGE_LANGUAGES = Object.keys(TRANSLATIONS);
const PLACEHOLDER = /\{(\w+)\}/g;

export function isTextName(name: string): name is TextName {
  return Object.hasOwn(en, name);
}

/** A text with its placeholders filled. What the language lacks is in English. */
export function pageText(
  localised: Localised,
  name: TextName,
  values: Record<string, string | number> = {},
): string {
  const text = translation(localised, name) ?? en[name];
  return text.replace(PLACEHOLDER, (_, key) => `${values[key]}`);
}

export function translation(
  { language = DEFAULT_LANGUAGE, texts }: Localised,
  name: TextName,
): string | undefined {
  const [primary = ''] = language.toLowerCase().split('-');
  return texts?.[name] ?? TRANSLATIONS[primary]?.[name];
}

export function* localisationProblems({ language = DEFAULT_LANGUAGE, texts = {} }: Localised) {
  if (!isLanguageTag(language)) yield `language "${language}" is not a tag such as de or pt-BR`;
  const placeholdersOf = (text: string) => [...new Set(text.match(PLACEHOLDER))].sort().join(' ');
  for (const [name, text] of Object.entries(texts)) {
    if (!isTextName(name)) {
      yield `texts.${name} is not one of the page's texts`;
      continue;
    }
    const needed = placeholdersOf(en[name]);
    if (placeholdersOf(text) !== needed)
      yield `texts.${name} must hold ${needed || 'no placeholder'}`;
  }
}

function isLanguageTag(text: string): boolean {
  try {
    // The grammar also allows words such as "German", which name no language.
    return new Intl.Locale(text).language.length <= 3;
  } catch {
    return false;
  }
}
