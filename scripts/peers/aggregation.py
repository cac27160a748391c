"""Times crowd-kit and krippendorff on one crowd set. Usage: aggregation.py ITERATIONS FOLDER..."""

import json
import sys
import time
import warnings

import krippendorff
import pandas as pd
from crowdkit.aggregation import DawidSkene, MajorityVote

warnings.simplefilter("ignore")
REPEATS = 3


def timed(work):
    """The result, and the CPU seconds of the fastest run."""
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return result, min(seconds)


def alpha(ratings):
    counts = pd.crosstab(ratings.task, ratings.label).to_numpy()
    return krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")


def measure(folder, iterations):
    ratings = pd.read_csv(f"{folder}/ratings.csv").rename(columns={"item": "task"})
    truth = pd.read_csv(f"{folder}/truth.csv").set_index("item").label

    def accuracy(labels):
        return float((labels.reindex(truth.index) == truth).mean())

    fixed = DawidSkene(n_iter=iterations, tol=float("-inf"))
    default_labels, default_seconds = timed(lambda: DawidSkene().fit_predict(ratings))
    fixed_labels, fixed_seconds = timed(lambda: fixed.fit_predict(ratings))
    value, alpha_seconds = timed(lambda: alpha(ratings))
    return {
        "majority": accuracy(MajorityVote().fit_predict(ratings)),
        "default": {"value": accuracy(default_labels), "seconds": default_seconds},
        "fixed": {"value": accuracy(fixed_labels), "seconds": fixed_seconds},
        "alpha": {"value": value, "seconds": alpha_seconds},
    }


print(json.dumps([measure(folder, int(sys.argv[1])) for folder in sys.argv[2:]]))
