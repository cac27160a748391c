import { coefficient, counted, numeral } from '@dialometer/core/phrases';
import { figureText } from '@dialometer/pipeline/report/score-text';
import type { PreferredSystem, QuestionScores } from '@dialometer/pipeline/scores/system-scores';
import { html } from 'hono/html';
import { type Content, footnote, table } from './parts.ts';
import { MOST_ROWS } from './score-rows.ts';

/** What lies behind the win rates of a preference question. */
export function preferenceRecords({ preferences }: Pick<QuestionScores, 'preferences'>): Content {
  if (!preferences?.comparisons) return undefined;
  const count = (heading: string, key: 'wins' | 'ties' | 'losses') => ({
    heading,
    numeric: true,
    cell: (row: PreferredSystem) => numeral(row[key]),
  });
  return [
    footnote(
      `From ${counted(preferences.comparisons, 'comparison')}, with a tie as half a win. Strengths are Bradley-Terry’s: a lead of 1 wins 73% of comparisons.`,
    ),
    table(preferences.systems.slice(0, MOST_ROWS), [
      { heading: 'System', wide: true, cell: ({ system }) => html`<bdi>${system}</bdi>` },
      count('Won', 'wins'),
      count('Tied', 'ties'),
      count('Lost', 'losses'),
      {
        heading: 'Strength',
        numeric: true,
        cell: ({ strength }) => figureText(strength, coefficient),
      },
    ]),
  ];
}
