import { DialometerError } from '@dialometer/core/error';
import type { Learner } from '../learner.ts';
import { EXPERT_KINDS, type MethodSettings } from '../method-settings.ts';
import { consult, type Expert, fitExpert } from './expert.ts';
import { interactionFeatures } from './features.ts';
import { type FusionRule, fuse } from './fusion.ts';
import { defaultCuts, levelled } from './levels.ts';

export interface Mixture {
  readonly fusion: FusionRule;
  readonly experts: readonly Expert[];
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
      const all = corpora.flat();
      if (all.length === 0) {
        throw new DialometerError('not-ready', `${name} has no labelled dialogs to learn from`, {
          remedy: 'Import ratings for this corpus or another one, and run labels:validate.',
        });
      }
      const subjects = pooled && corpora.length > 1 ? [...corpora, all] : corpora;
      const experts = kinds.flatMap((kind) => subjects.map((rows) => fitExpert(kind, rows)));
      return { fusion, experts };
    },
    predict(model, examples) {
      const opinions = model.experts.map((expert) => consult(expert, examples));
      const pGood = Float64Array.from(examples, (_, row) => {
        const onDialog = opinions.map((ofExpert) => ofExpert[row]!);
        return fuse(onDialog, model.fusion).distribution.at(-1)!;
      });
      return { pGood };
    },
  };
}
