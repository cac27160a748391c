import type { Response } from '@dialometer/core/response';
import { byRater } from './rater-rules.ts';
import type { Rule } from './rule.ts';

/** A rater has one voice on a dialog: of the used responses, the first of the fullest. */
export const repeat: Rule = {
  name: 'repeat',
  *check(work, isUsed) {
    for (const responses of byRater(work).values()) {
      const earlier = new Map<number, Response[]>();
      for (const response of responses
        .filter(isUsed)
        .sort((a, b) => b.answers.size - a.answers.size)) {
        const voices = earlier.get(response.dialog) ?? [];
        const first = voices.find(({ answers }) =>
          [...response.answers.keys()].some((id) => answers.has(id)),
        );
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
