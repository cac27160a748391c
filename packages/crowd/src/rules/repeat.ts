import { type Response, ratingCount } from '@dialometer/core/response';
import { byRater } from './rater-rules.ts';
import type { Rule } from './rule.ts';

/** A rater has one voice on an item: of the used responses, the first of the fullest. */
export const repeat: Rule = {
  name: 'repeat',
  *check(work, isUsed) {
    const { questions } = work.questionnaire;
    const preferences = questions.filter(({ type }) => type === 'preference').map(({ id }) => id);
    function overlap(a: Response, b: Response): boolean {
      const isSamePair = a.otherDialog === b.otherDialog;
      return (
        [...a.answers.keys()].some(
          (id) => b.answers.has(id) && (isSamePair || !preferences.includes(id)),
        ) ||
        [...(a.turnAnswers ?? [])].some(([id, turns]) =>
          [...turns.keys()].some((turn) => b.turnAnswers?.get(id)?.has(turn)),
        )
      );
    }

    for (const responses of byRater(work).values()) {
      const earlier = new Map<number, Response[]>();
      for (const response of responses
        .filter(isUsed)
        .sort((a, b) => ratingCount(b) - ratingCount(a))) {
        const voices = earlier.get(response.dialog) ?? [];
        const first = voices.find((voice) => overlap(response, voice));
        if (!first) earlier.set(response.dialog, [...voices, response]);
        else {
          const evidence = { usedAssignment: first.assignment.id };
          yield {
            responses: [response],
            reason: 'rated this dialog in another assignment too',
            evidence,
          };
        }
      }
    }
  },
};
