import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkQuestionnaire } from '@dialometer/core/check-questionnaire';
import type { Dialog } from '@dialometer/core/dialog';
import { packageRoot } from '@dialometer/core/installation';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import type { Workspace } from '@dialometer/pipeline/workspace/workspace';
import { sql } from 'kysely';

const page = readFileSync(join(packageRoot, 'docs/turns-and-pairs.md'), 'utf8');

/** The manual's example: the preference "better", the pointer "slip" and "relevant" for each reply. */
export const everyItem = checkQuestionnaire(JSON.parse(/```json\n(.*?)```/s.exec(page)![1]!));

export function only(target: string): Questionnaire {
  return { id: target, target, questions: everyItem.questions.filter(({ id }) => id === target) };
}

export async function ratedItems({ db }: Workspace, corpus: string) {
  const { rows } = await sql`
    select question, dialog_id as dialog, turn, other_dialog_id as other, count(*) as ratings,
      count(distinct rater_id) as raters, min(coalesce(text, value::text)) as answer
    from reports.ratings where corpus = ${corpus} group by 1, 2, 3, 4 order by 1, 2, 3`.execute(db);
  return rows;
}

/** Each system's dialog for each task, such as "v2-7". Turns 2 and 4 are replies. */
export function replayedTasks(tasks: number, systems = ['v1', 'v2']): Dialog[] {
  return systems.flatMap((system, style) =>
    Array.from({ length: tasks }, (_, index) => ({
      id: `${system}-${index + 1}`,
      system,
      task: `task ${index + 1}`,
      user: `user of ${system}-${index + 1}`,
      turns: [
        { speaker: 'user', text: `Where is parcel ${index + 1}?` },
        { speaker: 'system', text: ['No idea.', 'It is on its way.', 'Let me look.'][style] },
        { speaker: 'user', text: 'When will it come?' },
        { speaker: 'system', text: 'On the next working day.' },
      ],
    })),
  );
}
