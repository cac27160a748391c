// Every tuned number of the default model. Unless a comment says otherwise, it is a round value that
// was chosen by the mean AUC of `scripts/bench-autolabel.ts` or `bench-judges.ts`, on all seven
// corpora of docs/evidence.md. Targets, signals and scores are standardised throughout.

export const STANDARDISING = {
  /** Values are clipped at this many standard deviations, so that no outlier decides a fit. */
  clip: 2.5,
  /** A profile is shrunk towards the corpus's mean, as if by this many average dialogs. */
  profileShrinkage: 3,
};

export const EXPERTS = {
  /** The ridge for each label. It is this strong because an expert has to hold in other domains. */
  ridge: 0.8,
  /** An expert with this many labels gets half its full weight. */
  halfWeightLabels: 100,
  /** Over this distance between two corpora, an expert's weight falls by a factor of e. */
  bandwidth: 0.1,
  /** The same for the squared gaps in the logarithms of reply length and of tool calls. */
  kindBandwidth: 0.5,
  /** The share of its correlation with the ratings that an expert keeps in another corpus. */
  transfer: 0.8,
  /** The weight of the fallback, which takes over where no expert is near, and its correlation. */
  fallbackWeight: 0.1,
  fallbackCorrelation: 0.1,
};

/** The prior score: what is expected of a dialog before any label of its corpus is seen. */
export const PRIOR = {
  /** A profile averages many dialogs, so it is less noisy than one and gets this much more weight. */
  profileWeight: 1.5,
  /** The weight of the wording, as a multiple of its correlation with the experts' score. */
  wordingWeight: 0.6,
};

/**
 * Where the prior variance of each group of weights starts, as a share of the ratings' variance.
 * The marginal likelihood then moves it.
 */
export const VARIANCES = {
  priorScore: 0.01,
  // These five are for a whole group together, and the rest for each of its members.
  students: 0.005,
  outsideScores: 0.01,
  signals: 0.04,
  wording: 0.1,
  tools: 0.25,
  systemProfile: 0.007,
  system: 0.02,
  user: 0.25,
  userProfile: 0.0015,
  task: 0.1,
  approach: 0.35,
  rater: 0.15,
  noise: 0.6,
};

export type Variances = typeof VARIANCES;

/** The same for a judge's answers, which follow wording and system more, and owe nothing to the user. */
export const STUDENT_VARIANCES: Variances = {
  ...VARIANCES,
  priorScore: 0.1,
  wording: 0.3,
  system: 0.1,
  user: 0,
  userProfile: 0,
};

export const JUDGES = {
  /**
   * The grades of a useful judge: the weight of its answer, that of its student's prediction, and the
   * grade's prior probability. The noisier a judge, the more its student adds by smoothing it.
   */
  grades: [
    { answer: 0.65, student: 0.05, probability: 0.25 },
    { answer: 0.3, student: 0.25, probability: 0.35 },
    { answer: 0.1, student: 0.15, probability: 0.4 },
  ],
  /**
   * How likely a score is to be useless and, if not, to be inverted. One that is named after the
   * question is probably a judge of it, and any other may be anything. These are beliefs,
   * checked against random and inverted judges.
   */
  named: { useless: 0.08, inverted: 0.08 },
  unnamed: { useless: 0.4, inverted: 0.25 },
  /**
   * A good judge also tests the prior score. Beside a judge of this weight or more, the prior score's
   * own weight is this multiple of their correlation: a prior score that it contradicts drops out.
   */
  fullWeight: 0.55,
  priorWeight: 0.4,
  /** A judge may favour a system, so its squared weight times this adds to each one's variance. */
  systemBias: 0.05,
  /** At most these log-odds, agreement with the prior score says which way a score points. */
  directionLogOdds: 2,
  /** From about this correlation on, that agreement is clear. */
  clearAgreement: 0.2,
  /**
   * The correlation of a real judge with its student, on dialogs left out: 0.5 to 0.8 for the
   * benchmark's judges. The shares of useful and useless scores that are so predictable are guesses.
   */
  predictability: { centre: 0.5, spread: 0.2, ifUseful: 0.97, ifUseless: 0.5 },
  /** A score on fewer dialogs has no known mean or spread, and gets no student. Not tuned. */
  fewestDialogs: 10,
  /** The dialogs that a student learns from, and the students of one model. Chosen for speed. */
  mostDialogs: 5000,
  most: 5,
};

export const MARGINAL_LIKELIHOOD = {
  /** More rounds cost time and change predictions little. */
  rounds: 2,
  /** A variance's starting value counts for as much as this many well-determined weights. */
  hyperpriorWeight: 8,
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
