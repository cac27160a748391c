import overallQuality from '../../../schemas/questionnaires/overall-quality.json' with {
  type: 'json',
};
import taskSuccess from '../../../schemas/questionnaires/task-success.json' with { type: 'json' };
import type { Questionnaire } from './questionnaire.ts';

export const defaultQuestionnaire = taskSuccess as Questionnaire;

export const builtInQuestionnaires = [defaultQuestionnaire, overallQuality as Questionnaire];
