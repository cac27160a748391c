// Every tuned number of the default model. Unless a comment says otherwise, it is a round value that
// was chosen by the mean AUC of `scripts/bench-autolabel.ts`, on the corpora that
// docs/auto-labelling.md names. Targets, signals and scores are standardised throughout.

export const STANDARDISING = {
  /** Values are clipped at this many standard deviations, so that no outlier decides a fit. */
  clip: 3,
  /** A system's profile is shrunk towards the corpus's mean, as if by this many average dialogs. */
  profileShrinkage: 3,
};

export const EXPERTS = {
  /** The ridge for each label. It is this strong because an expert has to hold in other domains. */
  ridge: 1.5,
  /** An expert with this many labels gets half its full weight. */
  halfWeightLabels: 100,
  /** Over this distance between two corpora, an expert's weight falls by a factor of e. */
  bandwidth: 0.1,
  /** The weight of the signals' default weights, which take over where no expert is near. */
  defaultsWeight: 0.1,
};

/** The prior score: what is expected of a dialog before any label of its corpus is seen. */
export const PRIOR = {
  /** A profile averages many dialogs, so it is less noisy than one and gets this much more weight. */
  profileWeight: 1.5,
  /** The weight of the wording, as a multiple of its correlation with the experts' score. */
  wordingWeight: 0.7,
  /** The same for an outside score, which is likely to know more than the experts do. */
  outsideScoreWeight: 3,
  /** The correlation with the ratings that a prior score usually has. */
  correlation: 0.35,
};

/**
 * Where the prior variance of each group of weights starts, as a share of the ratings' variance.
 * The marginal likelihood then moves it.
 */
export const VARIANCES = {
  priorScore: 0.01,
  /** Of all signals together, and likewise of all outside scores and all terms. */
  signals: 0.04,
  outsideScores: 0.1,
  wording: 0.1,
  profile: 0.007,
  system: 0.03,
  user: 0.2,
  rater: 0.15,
  noise: 0.6,
};

export const MARGINAL_LIKELIHOOD = {
  /** More rounds cost time and change predictions little. */
  rounds: 2,
  /** A variance's starting value counts for as much as this many well-determined weights. */
  hyperpriorWeight: 4,
  /** Variances come from this many rows, since their cost grows with the cube. Chosen for speed. */
  rows: 200,
};

export const TARGETS = {
  /** What being good adds to a dialog's standardised rating. */
  goodBonus: 1,
  /** The share of the noise in a single rating that averages out over several. */
  raterNoise: 0.5,
};

/** A few terms say nearly everything, such as those of a canned error message. */
export const STRONG_TERMS = {
  /** In standard errors. Chosen to be more than chance gives among thousands of terms. */
  threshold: 5.5,
  /** Chosen so that one term, among a hundred in a dialog, can weigh as much as all the rest. */
  emphasis: 10,
};

/** The log-normal prior of the log-odds for each unit of score. Chosen by calibration error. */
export const LINK_SLOPE = { median: 2.7, logSpread: 0.3 };
