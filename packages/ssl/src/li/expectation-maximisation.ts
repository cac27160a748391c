import { type Gaussian, gaussianFitter, logDensities } from '../numerics/gaussian.ts';
import { type Matrix, stackRows } from '../numerics/linear-algebra.ts';
import { sigmoid, tempered } from '../numerics/log-odds.ts';
import type { Classifier } from './classifier.ts';

export interface MixtureModel {
  readonly good: Gaussian;
  readonly bad: Gaussian;
}

const ROUNDS = 20;

/**
 * EM on one Gaussian for each class, starting from naive Bayes on the labels. The unlabelled dialogs
 * together weigh no more than the labelled ones, lest they pull the classes towards clusters that
 * have nothing to do with quality (Nigam et al. 2000).
 */
export const expectationMaximisation: Classifier<MixtureModel> = {
  fit({ labelled, good, unlabelled }) {
    const rows = stackRows(labelled, unlabelled);
    const weight = Math.min(1, labelled.rows / unlabelled.rows);
    const [inGood, inBad] = [new Float64Array(rows.rows), new Float64Array(rows.rows)];
    inGood.set(good.map(Number));
    inBad.set(good.map((isGood) => Number(!isGood)));
    const fitClass = gaussianFitter(rows);

    let model = { good: fitClass(inGood), bad: fitClass(inBad) };
    for (let round = 0; round < ROUNDS; round++) {
      const pGood = logOdds(model, unlabelled).map(sigmoid);
      for (let i = 0; i < pGood.length; i++) {
        inGood[labelled.rows + i] = weight * pGood[i]!;
        inBad[labelled.rows + i] = weight * (1 - pGood[i]!);
      }
      model = { good: fitClass(inGood), bad: fitClass(inBad) };
    }
    return model;
  },
  logOdds: (model, rows) => logOdds(model, rows).map(tempered),
};

function logOdds({ good, bad }: MixtureModel, rows: Matrix): Float64Array {
  const asBad = logDensities(bad, rows);
  return logDensities(good, rows).map((asGood, i) => asGood - asBad[i]!);
}
