import { type NextStep, publishSample, step } from '@dialometer/core/advice';
import { sumOf } from '@dialometer/core/collections';
import { coefficient, counted, listed, numeral, outOf } from '@dialometer/core/phrases';
import type { ModelVerdict } from '@dialometer/ssl/evaluation/run-quality';
import type { SystemScores } from '../scores/system-scores.ts';
import { type Evidence, targetSummary } from './evidence.ts';

/** One reason to believe the conclusion, or to doubt it. */
export interface Check {
  readonly topic: 'freshness' | 'sample' | 'raters' | 'model';
  readonly state: 'sound' | 'doubtful' | 'unknown';
  readonly title: string;
  readonly detail: string;
  /** The step that would put it right. */
  readonly next?: NextStep | undefined;
}

type Outcome = Omit<Check, 'topic'>;

/** Beyond this, a rule that does not fit the work is likelier than careless raters. */
const MOST_EXCLUDED_SHARE = 1 / 3;

export function checksOf(scores: SystemScores, evidence: Evidence): Check[] {
  return [
    { topic: 'sample', ...sample(scores, evidence) },
    { topic: 'raters', ...raters(evidence) },
    { topic: 'model', ...model(scores, evidence) },
    { topic: 'freshness', ...freshness(evidence) },
  ];
}

function sample(
  { overall, systems, assumedRandom }: SystemScores,
  { isBeingRated, validation }: Evidence,
): Outcome {
  const { rated, sampled, dialogs, waiting } = overall;
  const next = waiting > 0 ? undefined : publishSample;
  const share = (count: number) => `${numeral(count)} of ${counted(dialogs, 'dialog')}`;
  if (rated === 0 && validation && validation.ratings.excluded > validation.ratings.used) {
    return {
      state: 'unknown',
      title: 'No human labels',
      detail: 'The ratings so far are not used.',
    };
  }
  if (sampled === 0 && waiting > 0) {
    const detail = `${share(waiting)} are drawn, and none is rated yet.`;
    return { state: 'unknown', title: 'Ratings are awaited', detail };
  }
  if (waiting > 0 && isBeingRated) {
    const detail = `${outOf(waiting, sampled + waiting)} drawn dialogs have none yet. The intervals will narrow as they come in.`;
    return { state: 'unknown', title: 'Ratings are awaited', detail };
  }
  if (rated === 0) {
    return {
      state: 'unknown',
      title: 'No human labels',
      detail: `None of ${counted(dialogs, 'dialog')} has one yet.`,
      next,
    };
  }
  if (rated === dialogs) {
    return {
      state: 'sound',
      title: 'Every dialog is rated',
      detail: `All ${numeral(dialogs)} have a human label. The intervals are about further dialogs like them.`,
    };
  }
  if (sampled === 0) {
    return {
      state: 'doubtful',
      title: 'No random sample',
      detail: `People rated ${share(rated)}, but none was drawn at random.`,
      next,
    };
  }
  const unsampled = systems.filter(({ basis }) => basis !== 'sample').length;
  if (unsampled > 0) {
    return {
      state: 'doubtful',
      title: 'The sample has gaps',
      detail: `It covers ${share(sampled)}, and gives no interval for ${counted(unsampled, 'system')}.`,
      next,
    };
  }
  const later = sumOf(systems, ({ unreached }) => unreached);
  if (later > 0) {
    return {
      state: 'doubtful',
      title: 'Newer dialogs are not sampled',
      detail: `The scores leave out ${share(later)}, which no rated sample has reached.`,
      next,
    };
  }
  if (assumedRandom) {
    return {
      state: 'unknown',
      title: 'Assumed a random sample',
      detail: `${share(sampled)} are rated. If the imported ones were hand-picked, the intervals do not hold.`,
    };
  }
  return {
    state: 'sound',
    title: 'A random sample',
    detail: `People rated ${share(sampled)}, drawn at random within each system.`,
  };
}

const AGREEMENT = {
  yes: { state: 'sound', title: 'Raters agree enough' },
  doubtful: { state: 'doubtful', title: 'Agreement may be too low' },
  no: { state: 'doubtful', title: 'Agreement is too low' },
  unknown: { state: 'unknown', title: 'Agreement is unknown' },
} as const;

function raters(evidence: Evidence): Outcome {
  const summary = targetSummary(evidence);
  if (!summary) {
    return {
      ...AGREEMENT.unknown,
      detail: 'No ratings have been validated.',
    };
  }
  const { learnable, raw, alpha } = summary.agreement;
  if (!alpha.defined) {
    const detail = raw.defined
      ? 'All answers are the same, so agreement cannot be told from chance.'
      : `No ${summary.about ?? 'dialog'} has two used ratings, so each label is one person’s view.`;
    return { ...AGREEMENT.unknown, detail };
  }
  const figure = `Alpha is ${coefficient(alpha.value.estimate)}, where 0 is chance and 1 is perfect.`;
  const caution = ` Single labels ${learnable === 'no' ? 'are' : 'may be'} largely noise.`;
  return { ...AGREEMENT[learnable], detail: learnable === 'yes' ? figure : figure + caution };
}

const MODEL_TITLES: Record<ModelVerdict, string> = {
  'beats-both': 'Model beats its baselines',
  'no-better-than-baseline': 'Model no better than a baseline',
  'no-better-than-majority': 'Model no better than the majority guess',
  'no-better-than-chance': 'Model may be no better than chance',
  'too-few-labels': 'Too few labels to test the model',
};

function model({ overall, about }: SystemScores, { model, awaitsModel }: Evidence): Outcome {
  if (!model) {
    return about || overall.rated === overall.dialogs
      ? { state: 'sound', title: 'No model is needed', detail: 'Every label comes from people.' }
      : {
          state: 'unknown',
          title: 'No model',
          detail: 'One would label the unrated dialogs and narrow the intervals.',
          next: awaitsModel ? step('autolabel') : undefined,
        };
  }
  const { verdict, aucInterval } = model.quality;
  const title = MODEL_TITLES[verdict];
  if (verdict === 'beats-both') {
    const detail = `Its AUC is ${aucInterval?.estimate.toFixed(2)} on labels that it did not see, where 0.5 is chance.`;
    return { state: 'sound', title, detail };
  }
  const detail = `Do not rely on its single labels.${overall.sampled > 0 ? ' The scores are corrected for its errors.' : ''}`;
  return { state: verdict === 'too-few-labels' ? 'unknown' : 'doubtful', title, detail };
}

function freshness({ validation, changes }: Evidence): Outcome {
  if (changes.length > 0) {
    const detail = `Changes to ${listed(changes)} are not in these figures yet.`;
    return { state: 'doubtful', title: 'Out of date', detail };
  }
  if (!validation)
    return {
      state: 'unknown',
      title: 'No ratings',
      detail: 'You can also load ratings that you have.',
      next: step('importRatings'),
    };
  const { total, excluded } = validation.ratings;
  if (excluded > total * MOST_EXCLUDED_SHARE) {
    return {
      state: 'doubtful',
      title: 'Many ratings are excluded',
      detail: `Rules and overrides excluded ${outOf(excluded, total)}.`,
      next: step('findVerdicts'),
    };
  }
  const detail = `${counted(total, 'rating')} checked, and ${excluded === 0 ? 'none' : numeral(excluded)} excluded.`;
  return { state: 'sound', title: 'Up to date', detail };
}
