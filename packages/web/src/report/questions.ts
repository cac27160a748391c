import { goodMeans } from '@dialometer/pipeline/report/answer-text';
import type { Findings } from '@dialometer/pipeline/report/findings';
import { ranked, rankText } from '@dialometer/pipeline/report/ranking';
import { measureOf } from '@dialometer/pipeline/scores/measure';
import { notesOnPreferences } from '@dialometer/pipeline/scores/preferences';
import { chartTable } from './charts.ts';
import type { Links } from './links.ts';
import { type Content, card, footnote, section } from './parts.ts';
import { preferenceRecords } from './preferences.ts';
import { axisOf, leftOut, MOST_ROWS, scoreRow, tonesOf } from './score-rows.ts';

/** Each system's score on the questions besides the main one. */
export function otherQuestions(
  { scope, scores }: Pick<Findings, 'scope' | 'scores'>,
  links?: Links,
): Content {
  const toneOf = tonesOf(scores);
  const cards = scope.questionnaire.questions.flatMap((question) => {
    const own = scores.questions.find(({ id }) => id === question.id);
    if (!own || own.id === scores.question || own.overall.rated === 0) return [];
    const measure = measureOf(own);
    const good = goodMeans(question);
    const isRanked = own.differences.length > 0;
    const rows = ranked(own)
      .slice(0, MOST_ROWS)
      .map((score) => ({
        ...scoreRow(score.system, score, measure, toneOf(score.system)),
        href: links?.dialogs({ system: score.system, question: own.id }),
        more: isRanked ? [rankText(score)] : [],
      }));
    return card(question.prompt, `${measure.name}.${good ? ` Good means ${good}.` : ''}`, [
      chartTable({
        headings: ['System', measure.heading, ...(isRanked ? ['Rank'] : [])],
        axis: axisOf(measure),
        groups: [{ rows }],
      }),
      leftOut(own.systems.length, 'system', 'reports.question_scores'),
      preferenceRecords(own),
      own.preferences && footnote([...notesOnPreferences(own, own.preferences)].join(' ')),
    ]);
  });
  return cards.length > 0 && section('How do they do on the other questions?', cards);
}
