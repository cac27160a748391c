import { advice, step } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import type { FeatureRow, LabelledExample, Learner } from '../learner.ts';
import { EXPERT_KINDS, type MethodSettings } from '../method-settings.ts';
import { logit, offsetFor, sigmoid, tempered } from '../numerics/log-odds.ts';
import { fitLevelExpert, type LevelExpert, predictLevels } from './expert.ts';
import { interactionFeatures } from './features.ts';
import { type FusionRule, fuse } from './fusion.ts';
import { defaultCuts, levelled } from './levels.ts';

interface Ensemble {
  readonly fusion: FusionRule;
  readonly experts: readonly LevelExpert[];
}

export interface Mixture extends Ensemble {
  /** Added to the log-odds of good. */
  readonly shift: number;
}

/**
 * Engelbrecht et al.: experts from each rated corpus, this one included if it has labels, and from
 * all of them pooled. The probability of good is that of the top level.
 */
export function mixtureOfExperts(name: string, settings: MethodSettings = {}): Learner<Mixture> {
  const { fusion = 'equal', experts: kinds = EXPERT_KINDS, pooled = true } = settings;
  return {
    name,
    features: interactionFeatures,
    learnsFromOneClass: true,
    fit({ labelled, scale, otherCorpora = [] }) {
      const corpora = [{ scale, examples: labelled }, ...otherCorpora]
        .filter(({ examples }) => examples.length > 0)
        .map((corpus) => {
          const cuts = defaultCuts(corpus.scale);
          return corpus.examples.map((example) => levelled(example, cuts));
        });
      if (corpora.length === 0) {
        throw new DialometerError('not-ready', `${name} has no labelled dialogs to learn from`, {
          remedy: advice`Import ratings for this corpus or another one with ${step('importRatings')}.`,
        });
      }
      const subjects = pooled && corpora.length > 1 ? [...corpora, corpora.flat()] : corpora;
      const experts = kinds.flatMap((kind) => subjects.map((rows) => fitLevelExpert(kind, rows)));
      return { fusion, experts, shift: shiftToLabels({ fusion, experts }, labelled) };
    },
    predict: (model, examples) => ({
      pGood: logOddsOf(model, examples).map((logOdds) => sigmoid(logOdds + model.shift)),
    }),
  };
}

function logOddsOf({ experts, fusion }: Ensemble, rows: readonly FeatureRow[]): Float64Array {
  const opinions = experts.map((expert) => predictLevels(expert, rows));
  return new Float64Array(rows.length).map((_, row) => {
    const onDialog = opinions.map((ofExpert) => ofExpert[row]!);
    return tempered(logit(fuse(onDialog, fusion).distribution.at(-1)!));
  });
}

/**
 * Experts from elsewhere bring their own corpus's share of good dialogs. Under this shift, the
 * probabilities add up to this corpus's labels. It is 0 without labels.
 */
function shiftToLabels(ensemble: Ensemble, labelled: readonly LabelledExample[]): number {
  // Half a good and half a bad dialog at even odds keep the shift finite.
  const logOdds = [0, ...logOddsOf(ensemble, labelled)];
  const goods = 0.5 + labelled.filter(({ good }) => good).length;
  return offsetFor(goods / logOdds.length, logOdds, 1);
}
