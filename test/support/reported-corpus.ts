import type { Questionnaire } from '@dialometer/core/questionnaire';
import { seededRandom } from '@dialometer/core/random';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { autolabel } from '@dialometer/pipeline/labelling/autolabel';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';

/** It would show as an element in HTML, in SVG, in a title and in an attribute. */
export const MARKUP = `"'></title><u>&amp;</u>`;
export const PHONE = '+44 20 7946 0958';
export const HASTY_RATER = `hasty ${MARKUP}`;

const options = ['awful', 'poor', 'fair', 'fine', 'great'].map((label, index) => ({
  value: index + 1,
  label: index === 3 ? MARKUP : label,
}));

export const questionnaire: Questionnaire = {
  id: 'calls',
  target: 'quality',
  questions: [
    { id: 'quality', prompt: `How good? ${MARKUP}`, type: 'ordinal', options, goodFrom: 4 },
    { id: 'comment', prompt: 'Anything else?', type: 'text' },
  ],
};

/**
 * 300 simulated calls of two systems, with markup in every text that a user can supply. Three raters
 * have rated the first 90, and a hasty one the first 10. It is validated and auto-labelled.
 */
export async function reportedCorpus(workspace: Workspace, corpus: string) {
  const errorRates = { [`old ${MARKUP}`]: 0.4, new: 0.08 };
  const calls = [...simulatedDialogs({ count: 300, seed: 1, errorRates })];
  const dialogs = calls.map(({ dialog }, index) => ({
    ...dialog,
    id: index === 1 ? `call ${MARKUP}` : dialog.id,
    startedAt: `2026-03-0${1 + (index % 3)}T12:00:00Z`,
    user: `end-user-${index % 50}`,
    meta: { [`line ${MARKUP}`]: index % 3 ? 'north' : MARKUP, caller_id: `end-user-${index % 5}` },
    turns: [
      { speaker: 'user' as const, text: `${MARKUP} ring ${PHONE}` },
      { speaker: 'system' as const, text: 'One moment.', audio: 'http://127.0.0.1/moment.wav' },
      ...dialog.turns,
    ],
  }));
  // Shuffled, so that the rated ones are a random sample of the log.
  await importDialogs(workspace, {
    corpus,
    dialogs: seededRandom(2).sample(dialogs, dialogs.length),
  });

  const random = seededRandom(1);
  const ratings = dialogs.slice(0, 90).flatMap(({ id: dialogId }, index) => {
    const rate = (raterId: string, workSeconds: number) => {
      const noisy = Math.round(calls[index]!.trueRating + 0.7 * random.normal());
      const value = Math.max(1, Math.min(5, noisy));
      return { dialogId, raterId, question: 'quality', value, workSeconds };
    };
    const careful = ['rater-1', 'rater-2', 'rater-3'].map((rater) => rate(rater, 90));
    const comment = { ...rate('rater-1', 90), question: 'comment', value: `remark ${MARKUP}` };
    return index < 10 ? [...careful, comment, rate(HASTY_RATER, 2)] : careful;
  });
  await importRatings(workspace, { corpus, questionnaire, ratings });
  const validation = await validateLabels(workspace, { corpus });
  const labelling = await autolabel(workspace, { corpus });
  return { dialogs, validation, labelling };
}
