import type { Markup } from '@dialometer/core/html';
import { coefficient, counted, numeral, outOf, percent } from '@dialometer/core/phrases';
import type { Audit, JudgeAudit } from '@dialometer/pipeline/audit/audit-judges';
import type {
  Disagreement,
  SystemAudit,
  Verdict,
  VerdictAgreement,
} from '@dialometer/pipeline/audit/figures';
import {
  describeBasis,
  describeComparison,
  describeMissing,
  describeSaving,
  signedBias,
  VERDICT_TITLES,
} from '@dialometer/pipeline/audit/wording';
import { hasInterval } from '@dialometer/pipeline/report/ranking';
import { rangeText } from '@dialometer/pipeline/report/score-text';
import type { Figure } from '@dialometer/pipeline/scores/system-scores';
import { html } from 'hono/html';
import { type Links, linked } from './links.ts';
import {
  type Column,
  type Content,
  card,
  columns,
  facts,
  footnote,
  section,
  table,
} from './parts.ts';

const RATINGS_SHOWN = 7;

export function judgeAudit({ judges, comparisons, dialogs }: Audit, links?: Links): Content {
  const [first, ...others] = judges;
  if (!first) return false;
  const comparedWith = ({ name }: JudgeAudit) =>
    comparisons.filter(({ other }) => other === name).map(describeComparison);
  return section('Can the judge be trusted?', [
    overview(first, dialogs),
    columns(
      card(
        'Each system',
        'The judge’s own pass rate, beside the one that people’s ratings have corrected.',
        systemsTable(first),
      ),
      card(
        'Against people',
        'How often two verdicts on a dialog, good or bad, are the same.',
        agreementTable(first),
      ),
      card(
        'Where they differ',
        'Dialogs by people’s label and the judge’s verdict.',
        confusionTable(first, links),
      ),
    ),
    first.disagreements.length > 0 &&
      card(
        'Disagreements worth reading',
        'Either side may be the one that is wrong.',
        disagreementsTable(first, links),
      ),
    others.map((judge) => overview(judge, dialogs, comparedWith(judge))),
  ]);
}

function overview(judge: JudgeAudit, dialogs: number, more: readonly string[] = []): Markup {
  const { name, verdict, findings, judged, audited, auc, ratingsSaved } = judge;
  const sentences = [...findings, ...more].map((finding) => html`<li>${finding}</li>`);
  return card(`${name}: ${VERDICT_TITLES[verdict].toLowerCase()}`, false, [
    html`<ul class="reasons">${sentences}</ul>`,
    facts([
      ['Dialogs judged', outOf(judged, dialogs)],
      ['Also rated', numeral(audited)],
      ['AUC', auc ? coefficient(auc.estimate) : '–'],
      ['Ratings saved', numeral(ratingsSaved)],
    ]),
    footnote([...describeBasis(judge), describeSaving(judge)].join(' ')),
  ]);
}

function ranged(figure: Figure | null, write: (value: number) => string): Content {
  if (!figure || figure.estimate === null) return '–';
  return [
    write(figure.estimate),
    hasInterval(figure) && html` <small>${rangeText(figure, write)}</small>`,
  ];
}

function systemsTable({ systems, biasUnit }: JudgeAudit): Markup {
  const figure = (heading: string, cell: Column<SystemAudit>['cell']) => ({
    heading,
    cell,
    numeric: true,
  });
  return table(systems, [
    { heading: 'System', cell: ({ system }) => html`<bdi>${system}</bdi>` },
    figure('Judged', ({ judged }) => numeral(judged)),
    ...(systems.some(describeMissing) ? [{ heading: 'Missing', cell: describeMissing }] : []),
    figure('Judge’s pass rate', ({ passRate }) => ranged(passRate, percent)),
    figure('Corrected', ({ corrected }) => ranged(corrected, percent)),
    figure('Kinder than people by', ({ bias }) => ranged(bias, (one) => signedBias(one, biasUnit))),
  ]);
}

function agreementTable({ agreement }: JudgeAudit): Content {
  const rows: [string, VerdictAgreement | null][] = [
    ['Judge and a person', agreement.judge],
    ['Two people', agreement.people],
  ];
  const kappaOf = (kappa: number | null = null) => (kappa === null ? '–' : coefficient(kappa));
  return [
    table(rows, [
      { heading: 'Between', wide: true, cell: ([name]) => name },
      { heading: 'The same', numeric: true, cell: ([, one]) => (one ? percent(one.share) : '–') },
      { heading: 'Kappa', numeric: true, cell: ([, one]) => kappaOf(one?.kappa) },
      { heading: 'Dialogs', numeric: true, cell: ([, one]) => numeral(one?.dialogs ?? 0) },
    ]),
    footnote('Kappa is 0 where they agree only by chance, and 1 where they always do.'),
  ];
}

function confusionTable(audit: JudgeAudit, links?: Links): Markup {
  const verdicts = ['good', 'bad'] as const;
  return table(verdicts, [
    { heading: 'Label', wide: true, cell: (people) => `People say ${people}` },
    ...verdicts.map((judge) => ({
      heading: `Judge says ${judge}`,
      numeric: true,
      cell(people: Verdict) {
        const count = audit.confusion[people][judge];
        const address = count > 0 && links?.dialogs({ people, judge });
        const label = `${counted(count, 'dialog')}: people say ${people}, the judge ${judge}`;
        return address
          ? html`<a href="${address}" aria-label="${label}">${numeral(count)}</a>`
          : numeral(count);
      },
    })),
  ]);
}

function disagreementsTable({ disagreements }: JudgeAudit, links?: Links): Markup {
  const reason: Column<Disagreement> = {
    heading: 'The judge’s reason',
    wide: true,
    cell: ({ reason }) => html`<bdi>${reason}</bdi>`,
  };
  return table(disagreements, [
    { heading: 'Dialog', cell: ({ dialog }) => linked(dialog, links?.dialog(dialog)) },
    { heading: 'System', cell: ({ system }) => html`<bdi>${system}</bdi>` },
    {
      heading: 'People',
      numeric: true,
      cell: ({ people }) => people.slice(0, RATINGS_SHOWN).join(', '),
    },
    { heading: 'Judge', numeric: true, cell: ({ judge }) => +judge.toPrecision(3) },
    ...(disagreements.some(({ reason }) => reason) ? [reason] : []),
  ]);
}
