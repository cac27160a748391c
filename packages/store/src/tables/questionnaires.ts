import type { Question, Questionnaire } from '@dialometer/core/questionnaire';
import type { Generated } from 'kysely';
import type { Json } from './columns.ts';

export interface QuestionnaireTables {
  questionnaires: {
    id: Generated<number>;
    name: string;
    version: number;
    definition: Json<Questionnaire>;
    createdAt: Generated<Date>;
  };
  questions: {
    id: Generated<number>;
    questionnaireName: string;
    name: string;
    wording: Json<Question>;
  };
  questionnaireQuestions: {
    questionnaireId: number;
    questionId: number;
    position: number;
    isTarget: boolean;
    goodFrom: number | null;
    goodUpTo: number | null;
  };
  corpusQuestionnaires: { corpusId: number; name: string; questionnaireId: number };
}
