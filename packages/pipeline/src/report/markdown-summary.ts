import { percent } from '@dialometer/core/phrases';
import { writeFileAtomically } from '@dialometer/formats/output/atomic-file';
import { measureOf } from '../scores/measure.ts';
import type { ReleaseCheck } from '../scores/release-check.ts';
import type { SystemScores } from '../scores/system-scores.ts';
import { conclusionOf } from './conclusion.ts';
import { ranked, rankText } from './ranking.ts';
import { alertLines, conditionText, figureText } from './score-text.ts';

const MOST_ROWS = 20;

/** For a pull request or a chat channel. It holds no dialog and no value of their metadata. */
export function writeSummary(
  path: string,
  scores: SystemScores & { release?: ReleaseCheck },
): Promise<void> {
  const { release, confidence, question } = scores;
  const { headline } = conclusionOf(scores);
  const { of, write, heading } = measureOf(scores);
  const title = release ? `Release check: ${release.outcome}` : headline;
  const findings = [
    ...alertLines(scores),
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
  const scoreHeading = `${heading} on ${question}, ${percent(confidence)} interval`;
  const blocks = [
    [`### ${asMarkdownText(title)}`],
    findings.slice(0, MOST_ROWS).map((finding) => `- ${asMarkdownText(finding)}`),
    markdownTable(['System', 'Rank', scoreHeading, 'Sampled', 'Dialogs'], rows),
    scores.notes.map(asMarkdownText),
  ];
  const text = blocks.filter(({ length }) => length > 0).map((lines) => lines.join('\n'));
  return writeFileAtomically(path, `${text.join('\n\n')}\n`);
}

/** The first column stands to the left, and the figures in the others to the right. */
export function markdownTable(
  header: readonly string[],
  rows: readonly (readonly (string | number)[])[],
): string[] {
  const line = (cells: readonly (string | number)[]) =>
    `| ${cells.map((cell) => asMarkdownText(`${cell}`)).join(' | ')} |`;
  return [line(header), `|---|${'--:|'.repeat(header.length - 1)}`, ...rows.map(line)];
}

/** A system's name must not become markup, a link or a mention. */
export function asMarkdownText(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>|~&!#$]/g, '\\$&')
    .replace(/@|:(?=\/\/)|www(?=\.)/gi, '$&\u200b');
}
