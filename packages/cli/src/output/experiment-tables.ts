import { groupBy } from '@dialometer/core/collections';
import { coefficient } from '@dialometer/core/phrases';
import type { ComparisonRow } from '@dialometer/ssl/comparison/compare';
import type { ExpertsExperiment, ExpertsRow } from '@dialometer/ssl/engelbrecht/experiment';
import type { Term } from '@dialometer/ssl/engelbrecht/paradise';
import type { TTest } from '@dialometer/stats/t-test';
import { table } from './table.ts';

const SIGNIFICANT = 0.05;

/** Table 3 of Li et al., for one label count. */
export function comparisonTable(rows: readonly ComparisonRow[]): string[] {
  const header = [
    'Method',
    'Dialogs',
    'Precision',
    'Recall',
    'F-score',
    'Accuracy',
    '±',
    'Balanced',
  ];
  return table(
    [...header, 'AUC', '±', 'AUC against its base'],
    rows.map((row) => [
      row.method,
      String(row.dialogs),
      ...[row.precision, row.recall, row.f1, row.accuracy, row.standardErrors.accuracy].map(figure),
      ...[row.balancedAccuracy, row.auc, row.standardErrors.auc].map(figure),
      row.versus?.auc
        ? `${standing(row.versus.auc, 1)} ${row.versus.method}, ${pOf(row.versus.auc)}`
        : '',
    ]),
  );
}

const TABLE_TITLES = {
  'naive-bayes': 'Naive Bayes experts',
  'markov-chain': 'Markov chain experts',
  both: 'Both kinds of expert',
};

const FUSION_NAMES = {
  equal: 'Equal weights',
  entropy: 'Entropy weights',
  mode: 'Most frequent mode',
  'mode-mean': 'Mean of those with that mode',
};

/** Tables 2 to 4 of Engelbrecht et al., for both ways of holding dialogs out. */
export function expertsTables(experiment: ExpertsExperiment, source: string): string[] {
  const tablesOf = (rows: readonly ExpertsRow[], heldOut: string) =>
    [...groupBy(rows, ({ kinds }) => kinds)].flatMap(([kinds, ofKinds]) => [
      '',
      `${TABLE_TITLES[kinds]}, leaving one ${heldOut} out`,
      ...table(
        ['Experts', 'r', `r in a ${source}`, 'MAE', 'MAE against pooled'],
        ofKinds.map((row) => [
          panelName(row),
          ...[row.r, row.rWithin, row.mae].map(figure),
          row.versusPooled ? describeErrorTest(row.versusPooled) : '',
        ]),
      ),
    ]);
  return [
    ...tablesOf(experiment.leaveUserOut, 'user'),
    ...tablesOf(experiment.leaveSourceOut, source),
  ];
}

export function paradiseTable(terms: readonly Term[]): string[] {
  return table(
    ['Parameter', 'Coefficient', '±', 'Significance'],
    terms.map((term) => [
      term.parameter,
      figure(term.coefficient),
      figure(term.standardError),
      pOf(term),
    ]),
  );
}

function panelName(row: ExpertsRow): string {
  if (row.experts === 'none') return 'None: the median level';
  if (row.experts === 'one') return `Only ${row.source}`;
  if (row.experts === 'pooled') return 'Pooled';
  return `${FUSION_NAMES[row.fusion]}${row.experts === 'all' ? '' : ', with pooled'}`;
}

function describeErrorTest(test: TTest): string {
  return `${standing(test, -1)} it, t(${test.degreesOfFreedom}) = ${test.t.toFixed(2)}, ${pOf(test)}`;
}

/** `better` is the sign of a difference that is an improvement. */
function standing({ difference, p }: TTest, better: 1 | -1): string {
  if (p >= SIGNIFICANT) return 'no clear gap to';
  return Math.sign(difference) === better ? 'beats' : 'loses to';
}

function pOf({ p }: { readonly p: number }): string {
  return p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`;
}

export function figure(value: number | null): string {
  return value === null ? '-' : coefficient(value, 3);
}
