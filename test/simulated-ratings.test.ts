import type { ScaledQuestion } from '@dialometer/core/questionnaire';
import { valueOrNull } from '@dialometer/core/statistic';
import { responseTable } from '@dialometer/crowd/rules/response-table';
import { aggregate } from '@dialometer/stats/aggregation/aggregate';
import { dawidSkene } from '@dialometer/stats/aggregation/dawid-skene';
import { agreementOf } from '@dialometer/stats/agreement/agreement';
import { describe, expect, it } from 'vitest';
import { type CrowdOptions, simulatedRatings } from '../scripts/support/simulated-ratings.ts';
import { spamTrials } from '../scripts/support/spam-trials.ts';

describe('beside the peers, on a simulated crowd with gaps', () => {
  const crowd = simulatedRatings(7, { raters: 6, dialogs: 120, spamShare: 0.1 });
  const question = crowd.questionnaire.questions[0] as ScaledQuestion;
  const { table } = responseTable(
    question,
    crowd.responses.filter((_, at) => at % 3 && at % 7),
  );
  const agreement = agreementOf(table);
  const cohen = ({ pairs }: typeof agreement) =>
    pairs.find(({ raters }) => raters.includes(1) && raters.includes(2))!.kappa;
  const unordered = { ...table, question: { ...question, type: 'nominal' } as ScaledQuestion };

  // Alphas from krippendorff 0.9.0. The rest, and the standard errors, from irrCAC 0.4.4.
  it.each([
    ['nominal alpha', agreement.alphaAt.nominal, 0.199655959, 0.047217702],
    ['interval alpha', agreement.alphaAt.interval, 0.380441324, 0.083628326],
    ["Fleiss' kappa", agreement.fleissKappa, 0.19203121, 0.051513928],
    ['AC1', agreement.gwetAc1, 0.218027532, 0.050394873],
    ['AC2', agreement.gwetAc2, 0.503123378, 0.079921887],
    ["weighted Cohen's kappa", cohen(agreement), 0.711246201, 0.113024071],
    ["Cohen's kappa", cohen(agreementOf(unordered)), 0.346405229, 0.143768918],
  ])('gives the same %s', (_, statistic, estimate, standardError) => {
    expect(valueOrNull(statistic)?.estimate).toBeCloseTo(estimate, 8);
    // irrCAC lets dialogs with one rating add to the variance of observed agreement.
    expect(valueOrNull(statistic)!.standardError / standardError).toBeCloseTo(1, 1);
  });

  it('gives the same ordinal alpha and raw agreement', () => {
    expect(valueOrNull(agreement.alpha)?.estimate).toBeCloseTo(0.396708395, 8);
    expect(valueOrNull(agreement.raw)?.estimate).toBeCloseTo(0.37037037, 8);
  });

  it("gives crowd-kit 1.4.2's Dawid-Skene probabilities after five iterations", () => {
    const beliefs = dawidSkene(table, new Map(), { iterations: 5 });
    const closeTo = (values: number[]) => values.map((value) => expect.closeTo(value, 6));
    expect(beliefs(0).distribution).toEqual(closeTo([4e-7, 0, 0, 9.48e-5, 0.9999048]));
    expect(beliefs(1).distribution).toEqual(
      closeTo([0, 0.0055906, 0.8531088, 0.1409265, 0.0003742]),
    );
  });
});

describe('the default rules, from the answers alone', () => {
  it.each<CrowdOptions>([{}, { questions: 3, dialogs: 240 }, { centre: 0.82, spread: 0.25 }])(
    'catch nine in ten spammers and lose at most one in 50 honest ratings in %j',
    (options) => {
      const { caught, honestExcluded } = spamTrials({ spamShare: 0.3, ...options }, 12);
      expect(caught).toBeGreaterThanOrEqual(0.9);
      expect(honestExcluded).toBeLessThanOrEqual(0.02);
    },
  );

  it.each<CrowdOptions>([
    { centre: 1.08, spread: 0.2 },
    { spread: 0.05, noise: 0.25 },
    { bias: 0.45 },
    { centre: 0.5, systemGap: 0.9, spread: 0.1, leniency: 0.12 },
    { centre: 0.5, systemGap: 0.7, spread: 0.1, options: 2 },
  ])('leave an honest crowd alone in %j', (options) => {
    expect(spamTrials(options, 5).honestExcluded).toBeLessThan(0.005);
  });
});

it.each<CrowdOptions>([{}, { leniency: 0.2 }, { raters: 1000 }, { noise: 0.35 }])(
  'is by default as accurate as the mean on an ordinal scale, or better, in %j',
  (options) => {
    const { questionnaire, responses, truth } = simulatedRatings(3, { dialogs: 1000, ...options });
    const { table } = responseTable(questionnaire.questions[0] as ScaledQuestion, responses);
    const right = (aggregator: 'auto' | 'mean') =>
      aggregate(table, { aggregator }).filter(({ dialog, label }) => label.value === truth[dialog])
        .length;
    expect(right('auto')).toBeGreaterThanOrEqual(right('mean'));
  },
);
