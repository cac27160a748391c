import { percent } from '@dialometer/core/phrases';
import { writeFileAtomically } from '@dialometer/formats/output/atomic-file';
import { measureOf } from '../scores/measure.ts';
import type { ReleaseCheck } from '../scores/release-check.ts';
import type { SystemScores } from '../scores/system-scores.ts';
import { conclusionOf } from './conclusion.ts';
import { ranked, rankText } from './ranking.ts';
import { alertText, conditionText, figureText } from './score-text.ts';

const MOST_ROWS = 20;

/** For a pull request or a chat channel. It holds no dialog and no value of their metadata. */
export function writeSummary(
  path: string,
  scores: SystemScores & { release?: ReleaseCheck },
): Promise<void> {
  const { release, alerts = [], confidence, question } = scores;
  const { headline } = conclusionOf(scores);
  const { of, write, heading } = measureOf(scores);
  const title = release ? `Release check: ${release.outcome}` : headline;
  const findings = [
    ...alerts.map((alert) => `Alert: ${alertText(alert, scores)}`),
    ...(release?.conditions ?? []).map((condition) => conditionText(condition, scores)),
  ];
  const rows = ranked(scores)
    .slice(0, MOST_ROWS)
    .map((score) => [
      score.system,
      rankText(score),
      figureText(of(score), write),
      score.sampled,
      score.dialogs,
    ]);
  const row = (cells: readonly unknown[]) =>
    `| ${cells.map((cell) => asMarkdownText(`${cell}`)).join(' | ')} |`;
  const blocks = [
    [`### ${asMarkdownText(title)}`],
    findings.slice(0, MOST_ROWS).map((finding) => `- ${asMarkdownText(finding)}`),
    [
      row([
        'System',
        'Rank',
        `${heading} on ${question}, ${percent(confidence)} interval`,
        'Sampled',
        'Dialogs',
      ]),
      '|---|---|---|--:|--:|',
      ...rows.map(row),
    ],
    scores.notes.map(asMarkdownText),
  ];
  const text = blocks.filter(({ length }) => length > 0).map((lines) => lines.join('\n'));
  return writeFileAtomically(path, `${text.join('\n\n')}\n`);
}

/** A system's name must not become markup, a link or a mention. */
export function asMarkdownText(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>|~&!#$]/g, '\\$&')
    .replace(/@|:(?=\/\/)|www(?=\.)/gi, '$&\u200b');
}
