import { coefficient, counted, listed, money, numeral, percent } from '@dialometer/core/phrases';
import type { Question } from '@dialometer/core/questionnaire';
import { platformTitle } from '@dialometer/crowd/platforms/built-in';
import type { BatchFigures } from '@dialometer/store/report/batch-figures';
import type { SystemScores } from '../scores/system-scores.ts';
import { goodMeans } from './answer-text.ts';
import { type Evidence, targetSummary } from './evidence.ts';
import { rangeText } from './score-text.ts';

/** A paragraph for a paper, with only what was done. Undefined before the first validation. */
export function methodsOf(
  question: Question,
  scores: SystemScores,
  evidence: Evidence,
  batches: readonly BatchFigures[],
): string | undefined {
  if (!evidence.validation) return undefined;
  const sentences = [
    ...collection(question, scores),
    ...pay(batches),
    ...validation(evidence),
    ...labelling(evidence),
    ...estimation(scores),
  ];
  return sentences.join(' ');
}

function* collection(question: Question, { overall, systems, assumedRandom, about }: SystemScores) {
  const { dialogs, rated, sampled } = overall;
  yield `We evaluated ${counted(dialogs, 'dialog')} from ${counted(systems.length, 'system')} with Dialometer.`;
  yield `People rated ${rated === dialogs ? 'all' : numeral(rated)} of them on “${question.prompt}”${/[.?!]$/.test(question.prompt) ? '' : '.'}`;
  if (sampled > 0 && rated < dialogs) {
    const which = sampled === rated ? 'These' : `Of these, ${numeral(sampled)}`;
    yield `${which} ${assumedRandom ? 'are assumed to be' : 'were'} a random sample within each system.`;
  }
  const good = goodMeans(question);
  if (good)
    yield `A system’s share of good ${about === 'turn' ? 'replies' : 'dialogs'} is the chance that a rater answers ${good}.`;
}

function* pay(batches: readonly BatchFigures[]) {
  const rates = batches.flatMap(({ platform, currency, hourlyCents }) =>
    currency === null || hourlyCents === null
      ? []
      : `${money(hourlyCents, currency)} an hour on ${platformTitle(platform)}`,
  );
  if (rates.length > 0)
    yield `At the median work time, the reward came to ${listed([...new Set(rates)])}.`;
}

function* validation(evidence: Evidence) {
  const summary = targetSummary(evidence);
  if (!evidence.validation || !summary) return;
  const { total, excluded } = evidence.validation.ratings;
  const byOwner = evidence.validation.rules.find(({ rule }) => rule === 'override')?.ratings ?? 0;
  const byRules = excluded - byOwner;
  yield `Quality checks excluded ${byRules === 0 ? 'none' : numeral(byRules)} of ${counted(total, 'rating')}.`;
  const { settled, gold, kept } = evidence.decisions;
  const decisions = [
    byOwner > 0 && `excluded ${counted(byOwner, 'rating')}`,
    kept > 0 && `kept ${counted(kept, 'rating')} whatever the checks said`,
    settled > 0 && `settled ${counted(settled, 'label')}`,
    gold > 0 && `gave ${counted(gold, 'gold label')} to test raters on`,
  ].filter((decision) => decision !== false);
  if (decisions.length > 0) yield `By our own decision, we ${listed(decisions)}.`;
  const { alpha, ratingsPerDialog } = summary.agreement;
  if (!alpha.defined) {
    yield 'Agreement between raters could not be measured.';
    return;
  }
  yield `With ${ratingsPerDialog.toFixed(1)} ratings per ${summary.about ?? 'dialog'}, Krippendorff’s α (${summary.type}) was ${coefficient(alpha.value.estimate)} (95% CI ${rangeText(alpha.value, coefficient)}).`;
}

function* labelling({ model }: Evidence) {
  if (!model) return;
  const { labels, model: own, baseline, majority } = model.quality;
  yield `A model (${model.method}) trained on ${counted(labels, 'human label')} predicted a label for each dialog.`;
  if (own.auc === null || own.accuracy === null) return;
  if (baseline.auc === null || majority.accuracy === null) return;
  yield `In cross-validation its AUC was ${coefficient(own.auc)} (supervised baseline ${coefficient(baseline.auc)}) and its accuracy ${percent(own.accuracy)} (majority guess ${percent(majority.accuracy)}).`;
}

function* estimation(scores: SystemScores) {
  const { overall, usesModel, confidence, differences, scale } = scores;
  if (overall.sampled === 0 || !scale) return;
  if (scores.preferences) {
    yield `Win rates and strengths come from a Bradley-Terry model of ${counted(scores.preferences.comparisons, 'comparison')}, with a tie as half a win. Their ${percent(confidence)} intervals allow for shared tasks and raters (cluster-robust variances).`;
    return;
  }
  if (scores.about === 'turn') yield 'Each dialog counts as one cluster of replies.';
  yield usesModel && overall.rated < overall.dialogs
    ? 'Scores correct the model’s predictions with its out-of-fold errors on the random sample (prediction-powered inference).'
    : 'Scores rest on the ratings alone.';
  yield 'They allow for how harsh each known rater is (a mixed model), and for dialogs that share a user or a task (cluster-robust variances).';
  const pairs = differences.length > 0 ? ', and those of differences are score intervals' : '';
  const many =
    differences.length > 1 ? ` with Šidák’s correction for ${differences.length} comparisons` : '';
  yield `Intervals are ${percent(confidence)} Wilson intervals at the effective sample size${pairs}${many}.`;
}
