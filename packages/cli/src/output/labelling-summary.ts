import { counted, numeral, percent } from '@dialometer/core/phrases';
import type { AutolabelResult } from '@dialometer/pipeline/labelling/autolabel';
import { table, titledTable } from './table.ts';

export function describeLabels({
  corpus,
  question,
  method,
  dialogs,
  labels,
  questions,
}: AutolabelResult) {
  return [
    `Of ${counted(dialogs, 'dialog')} in "${corpus}", people labelled ${numeral(labels.human)} and ${method} labelled ${numeral(labels.model)} for "${question}".`,
    labels.abstained > 0 &&
      `It left ${counted(labels.abstained, 'dialog')} for people: see hits:publish --abstained.`,
    ...titledTable(
      'Every question',
      ['Question', 'By people', 'By the model', 'AUC'],
      questions.length > 1
        ? questions.map(({ question, labels, quality }) => [
            question,
            numeral(labels.human),
            numeral(labels.model),
            quality.model.auc?.toFixed(2) ?? '-',
          ])
        : [],
    ),
  ];
}

export function describeQuality({ method, quality }: AutolabelResult): string[] {
  if (quality.verdict === 'too-few-labels') return [quality.summary];
  const rivals = {
    [method]: quality.model,
    'supervised baseline': quality.baseline,
    'majority guess': quality.majority,
  };
  const rows = Object.entries(rivals).map(([name, { auc, accuracy }]) => [
    name,
    auc?.toFixed(2) ?? '-',
    accuracy === null ? '-' : percent(accuracy),
  ]);
  return [...table(['On held-out labels', 'AUC', 'Accuracy'], rows), '', quality.summary];
}
