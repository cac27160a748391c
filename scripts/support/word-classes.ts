// Masking needs only compromise's lexicon, which takes twenty times as long to load as a list of it.
// Its tagger is not used: it takes milliseconds for a sentence, and cannot tell a customer from a film star.

import { groupBy } from '@dialometer/core/collections';
import { wordClasses } from '@dialometer/core/installation';
import type { WordClass } from '@dialometer/crowd/masking/libraries';
import { writeFileAtomically } from '@dialometer/formats/output/atomic-file';
import nlp from 'compromise/two';

/** By a word's tags. The first that matches counts. */
const CLASSES: [WordClass, RegExp][] = [
  ['given', /MaleName|FemaleName|FirstName/],
  ['family', /LastName|Person/],
  ['unknown', /^$|Abbreviation,(?:Noun|Place)/],
  ['place', /City|Country|Region|Place|Organization|SportsTeam/],
  [
    'grammar',
    /Determiner|Pronoun|Possessive|Preposition|Conjunction|Copula|Negative|Question|Adverb|Expression|Honorific|Demonym|WeekDay|TextValue/,
  ],
];

export async function writeWordClasses(): Promise<void> {
  const { lexicon } = (nlp.model() as { one: { lexicon: Record<string, string | string[]> } }).one;
  const classOf = (word: string) =>
    CLASSES.find(([, tags]) => tags.test(String(lexicon[word])))?.[0] ?? 'common';
  const lists = Object.fromEntries(groupBy(Object.keys(lexicon), classOf));
  await writeFileAtomically(wordClasses, JSON.stringify(lists));
}
