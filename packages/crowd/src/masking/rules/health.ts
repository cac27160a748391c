import { anyOf, LATIN, type Rule, spansOf, words } from '../rule.ts';

const CONDITION = anyOf(
  '(?:(?:stage|type) \\w{1,3} )?(?:(?:breast|lung|skin|prostate|colon|brain) )?(?:cancer|diabetes|tumou?r)',
  '(?:heart|kidney|liver|crohn.?s|lyme) (?:disease|failure|condition)|high blood pressure',
  'hiv|aids|asthma|epilepsy|dementia|alzheimer.?s|parkinson.?s|autism|adhd|ptsd|ocd|copd|lupus|herpes',
  'depression|schizophrenia|hypertension|multiple sclerosis|covid(?:-19)?|miscarriage|abortion',
  'diabetic|epileptic|autistic|bipolar(?: disorder)?|pregnant|chemo(?:therapy)?|dialysis|insulin',
  'prozac|xanax|adderall|ozempic|metformin|warfarin|sertraline|antidepressants',
  '[a-z]{3,14}(?:itis|emia|pril|statin|oxetine|azepam|cillin|olol|prazole|sartan)(?<!academia|bohemia)',
);
const PERSON = String.raw`I|you|my \w{3,12}(?: \w{2,12})?`;
const HAS = String.raw`(?:['’](?:m|ve|re)| (?:am|is|are|was|ha(?:ve|s|d)|got|takes?|suffers? from))(?: (?:an?|got|been|on|taking|severe|chronic|\w{1,5} (?:weeks|months))){0,3}`;
const STOP = String.raw`(?!(?:and|but|or|so|in|on|at|to|for|by|when|last|since|that|this|it|which|a|an|the|my|me|I|he|she|is|was|\w+ly|today|yesterday)\b)`;
const PHRASE = `${STOP}[${LATIN}'’-]{2,30}(?: ${STOP}[${LATIN}'’-]{1,30}){0,2}`;

const DETAILS = [
  `(?:(?:${PERSON})${HAS}|my|your) (?<value>${CONDITION})`,
  `(?:diagnosed with|diagnosis (?:is|of)|tested positive for|treated for|prescription (?:for|of)|prescribed(?: me)?|refill (?:of|for|on)(?: my)?) (?:an? )?(?<value>${CONDITION}|${PHRASE})`,
].map((source) => words(source, 'g'));

export const health: Rule = ({ text }) =>
  DETAILS.flatMap((pattern) => spansOf(text, pattern, 'health'));
