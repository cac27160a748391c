// The tuned numbers of each model. They were chosen by hand on the public crowd sets and the
// simulated crowds of scripts/bench-aggregation.ts and scripts/bench-rules.ts.
// A `...PriorWeight` is in ratings: that many move a rater halfway from the prior to their own figure.

/** Which model the default aggregator takes. */
export const MODEL_CHOICE = {
  /** With fewer ratings, a rater has no record to be weighed by. */
  fewestRatings: 5,
  /** The held-out gain in log probability, for each rating, that it takes to give up the mean. */
  leastGain: 0.04,
  /** By how many of its standard errors the gain has to clear that. */
  standardErrors: 3,
  /** Added to each probability, so that a few wild answers do not decide. */
  probabilityFloor: 0.01,
};

/** All variants of Dawid-Skene but the published one. */
export const LATENT_CLASSES = {
  /** For the mix of dialogs that a rater saw, from the corpus's. */
  corpusPriorWeight: 10,
};

export const SUBTYPE_MODEL = {
  /** For a rater's accuracy, from the crowd's. */
  crowdPriorWeight: 15,
  /** For each cell of their confusion matrix, from what their accuracy alone predicts. */
  accuracyPriorWeight: 1.5,
  iterations: 30,
  /** The mean change of a dialog's posterior under which EM stops. */
  tolerance: 0.003,
  /** How much of an answer's vote share starts in the clear subtype: most only near unanimity. */
  clearPart: (voteShare: number) => 0.05 + 0.9 * voteShare ** 4,
};

export const ORDINAL_ERROR_MODEL = {
  /** The prior of each error, from two steps under the true level to two steps over it. */
  errorShares: [0.06, 0.15, 0.38, 0.15, 0.06],
  /** The prior of an answer that ignores the dialog. */
  guessShare: 0.2,
  /** For a rater's mix of errors, from the crowd's. */
  crowdPriorWeight: 15,
  /** For confusions that no mix of errors explains. */
  mixPriorWeight: 500,
  iterations: 20,
};

export const WEIGHTED_MEAN = {
  /** For a rater's leniency, from none. */
  leniencyPriorWeight: 5,
  /** For their noise, from the crowd's. */
  noisePriorWeight: 8,
  iterations: 20,
};

export const MACE = {
  /** For an honest rater's mix of answers, from the crowd's. */
  crowdPriorWeight: 20,
  /** Added to each count of a rater's answers: Jeffreys' prior. */
  answerPseudocount: 0.5,
  /** Added to each cell of the crowd's confusion matrix. */
  confusionPseudocount: 0.15,
};

export const SPAMMER_TEST = {
  /** The prior that an honest rater attends to only half of their dialogs. */
  halfAttentiveShare: 0.05,
  /** The share of spammers that EM starts from, and the most that it may find. */
  initialShare: 0.25,
  largestShare: 0.4,
  iterations: 10,
  /** A little over even odds, since losing an honest rater costs more than keeping a careless one. */
  leastProbability: 0.6,
  /** A correlation with the others of this many standard errors clears a rater. */
  significantZ: 2,
  /** The same where any of several questions may clear them. */
  significantZOfSeveral: 2.5,
  /** Dialogs are too alike to test a rater on below these shares of the corpus's variance. */
  alike: { othersVariance: 0.6, ownVariance: 0.9 },
  /**
   * With this many others on a dialog, a rater who does not follow the majority is left to the
   * confusion matrices. On `bluebird`, the one set with so many, they gain 0.037 from such raters.
   */
  manyOthers: 20,
  /** Unless the rater plainly reverses the scale. */
  reversedCorrelation: -0.5,
};
