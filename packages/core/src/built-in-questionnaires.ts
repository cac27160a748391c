import agent from '../../../schemas/questionnaires/agent.json' with { type: 'json' };
import overallQuality from '../../../schemas/questionnaires/overall-quality.json' with {
  type: 'json',
};
import passFail from '../../../schemas/questionnaires/pass-fail.json' with { type: 'json' };
import taskSuccess from '../../../schemas/questionnaires/task-success.json' with { type: 'json' };
import { checkQuestionnaire } from './check-questionnaire.ts';
import type { Questionnaire } from './questionnaire.ts';

export const DEFAULT_QUESTIONNAIRE = taskSuccess.id;

const builtIn = [taskSuccess, overallQuality, agent, passFail];

export const builtInQuestionnaireIds = builtIn.map(({ id }) => id);

export function builtInQuestionnaire(id: string): Questionnaire | undefined {
  const found = builtIn.find((questionnaire) => questionnaire.id === id);
  return found && checkQuestionnaire(found);
}
