import type { Answer, Questionnaire } from '@dialometer/core/questionnaire';
import type { Response } from '@dialometer/core/response';

/** All the work on one corpus and questionnaire. */
export interface Work {
  readonly questionnaire: Questionnaire;
  /** In order of arrival. */
  readonly responses: readonly Response[];
  /** How many words a rater has to read, for the dialogs that have a work time. */
  readonly words: ReadonlyMap<number, number>;
  /** By question id, then by dialog. */
  readonly gold: ReadonlyMap<string, ReadonlyMap<number, Answer>>;
}

/** Why ratings should not be used. */
export interface Objection {
  /** For people, as in "worked 4 s, under the minimum of 10 s". */
  readonly reason: string;
  /** The figures behind it, as JSON. */
  readonly evidence: Readonly<Record<string, unknown>>;
}

export interface Finding extends Objection {
  readonly responses: readonly Response[];
}

/** A check without side effects. Where it lacks its evidence it finds nothing. */
export interface Rule {
  readonly name: string;
  /** `isUsed` tells whether a response has passed the rules before this one. */
  check(work: Work, isUsed: (response: Response) => boolean): Iterable<Finding>;
}

/** A rule that looks at one response at a time. */
export function responseRule(
  name: string,
  object: (response: Response, work: Work) => Objection | undefined,
): Rule {
  return {
    name,
    check(work) {
      const findings: Finding[] = [];
      for (const response of work.responses) {
        const objection = object(response, work);
        if (objection) findings.push({ ...objection, responses: [response] });
      }
      return findings;
    },
  };
}
