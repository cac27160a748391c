// A simulated crowd with no work times or other records, so that only its answers can give it away.

import type { Questionnaire } from '@dialometer/core/questionnaire';
import { seededRandom } from '@dialometer/core/random';
import type { Response } from '@dialometer/core/response';

/** A `mimic` answers at random, but with about the honest raters' mix of answers. */
const SPAM_KINDS = ['random', 'constant', 'reversed', 'mimic'] as const;

const DEFAULTS = {
  raters: 60,
  dialogs: 450,
  ratersPerDialog: 4,
  spamShare: 0,
  questions: 1,
  options: 5,
  /** The rest are shares of the scale's length. Where dialogs lie: */
  centre: 0.58,
  spread: 0.3,
  /** How honest raters differ from that. Each has from 0.6 to 1.4 times this noise. */
  noise: 0.175,
  leniency: 0.075,
  /** Moves one honest rater in ten up by this much, and another down. */
  bias: 0,
  /** Above zero, there are two systems this far apart, and each rater sees only one. */
  systemGap: 0,
};

export type CrowdOptions = Partial<typeof DEFAULTS>;

export function simulatedRatings(seed: number, options: CrowdOptions = {}) {
  const crowd = { ...DEFAULTS, ...options };
  const random = seededRandom(seed);
  const top = crowd.options - 1;
  const answerAt = (place: number) => 1 + Math.max(0, Math.min(top, Math.round(place * top)));
  const raters = Array.from({ length: crowd.raters }, (_, id) => ({
    id,
    spam: id < crowd.spamShare * crowd.raters ? SPAM_KINDS[id % SPAM_KINDS.length] : undefined,
    leniency: crowd.leniency * random.normal() + crowd.bias * ([1, -1][id % 10] ?? 0),
    noise: crowd.noise * (0.6 + 0.8 * random.uniform()),
    favourite: 1 + random.below(crowd.options),
  }));

  function answer(rater: (typeof raters)[number], impression: number): number {
    if (rater.spam === 'random') return 1 + random.below(crowd.options);
    if (rater.spam === 'constant') return rater.favourite;
    if (rater.spam === 'mimic') return answerAt(crowd.centre + crowd.spread * random.normal());
    return answerAt(rater.spam === 'reversed' ? 1 - impression : impression);
  }

  const questionnaire = questionnaireOf(crowd);
  const places = Array.from(
    { length: crowd.dialogs },
    (_, dialog) =>
      crowd.centre + crowd.systemGap * ((dialog % 2) - 0.5) + crowd.spread * random.normal(),
  );
  const ratersOf = (dialog: number) =>
    crowd.systemGap > 0 ? raters.filter(({ id }) => id % 2 === dialog % 2) : raters;
  const responses: Response[] = [];
  places.forEach((place, dialog) => {
    for (const rater of random.sample(ratersOf(dialog), crowd.ratersPerDialog)) {
      // Half of a rater's noise is in how they read the dialog, and so common to all questions.
      const misreading = random.normal();
      const answers = questionnaire.questions.map(({ id }) => {
        const error = (rater.noise * (misreading + random.normal())) / Math.SQRT2;
        return [id, answer(rater, place + rater.leniency + error)] as const;
      });
      const assignment = { id: responses.length + 1, rater: rater.id };
      responses.push({ assignment, dialog, answers: new Map(answers) });
    }
  });
  const spammers = new Map(raters.flatMap(({ id, spam }) => (spam ? [[id, spam]] : [])));
  return { questionnaire, responses, spammers, truth: places.map(answerAt) };
}

function questionnaireOf({ questions, options }: typeof DEFAULTS): Questionnaire {
  return {
    id: 'simulated',
    target: 'q1',
    questions: Array.from({ length: questions }, (_, index) => ({
      id: `q${index + 1}`,
      prompt: 'How good was it?',
      type: 'ordinal',
      options: Array.from({ length: options }, (_, at) => ({ value: at + 1, label: `${at + 1}` })),
      goodFrom: Math.ceil(options * 0.7),
    })),
  };
}
