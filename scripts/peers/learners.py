"""Times one Python learner for bench-learners.ts: learners.py METHOD JOB_FILE."""

import importlib
import json
import os
import resource
import sys
import time
import warnings

# Idle BLAS threads spin, which would count as CPU time.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier

UNLABELLED = -1
MODULES = {"co-training": "sslearn.wrapper", "s3vm": "LAMDA_SSL.Algorithm.Classification.TSVM"}


def inner():
    return LogisticRegression(C=10)  # The same ridge as ours.


def self_training(rows, labels, hidden, _views):
    return SelfTrainingClassifier(inner()).fit(rows, labels).predict_proba(rows[hidden])[:, 1]


def label_spreading(rows, labels, hidden, _views):
    model = LabelSpreading(kernel="knn").fit(rows, labels)
    # A node that no label reaches has no distribution.
    return np.nan_to_num(model.predict_proba(rows[hidden])[:, 1], nan=0.5)


def co_training(rows, labels, hidden, views):
    from sslearn.wrapper import CoTraining

    first, second = (rows[:, columns] for columns in views)
    model = CoTraining(inner(), max_iterations=30, random_state=1).fit(first, labels, X2=second)
    return model.predict_proba(first[hidden], X2=second[hidden])[:, 1]


def s3vm(rows, labels, hidden, _views):
    from LAMDA_SSL.Algorithm.Classification.TSVM import TSVM

    ClassifierMixin._estimator_type = "classifier"  # TSVM predates its removal from scikit-learn.

    # On features in [0, 1] its first SVM calls every dialog good, and it then fails.
    rows = scale(rows)
    model = TSVM(kernel="linear", probability=False)
    model.fit(X=rows[~hidden], y=labels[~hidden], unlabeled_X=rows[hidden])
    return 1 / (1 + np.exp(-model.base_estimator.decision_function(rows[hidden])))


def main(method, file):
    warnings.simplefilter("ignore")
    learn = globals()[method.replace("-", "_")]
    with open(file) as source:
        job = json.load(source)
    rows = np.fromfile(job["rows"]).reshape(-1, len(job["features"]))
    if method in MODULES:
        importlib.import_module(MODULES[method])  # Loading is not part of the time.
    seconds, probabilities = [], []
    for draw in job["draws"]:
        labels = np.full(len(rows), UNLABELLED)
        labels[draw["shown"]] = draw["good"]
        start = time.process_time()
        predicted = learn(rows, labels, labels == UNLABELLED, job["views"])
        seconds.append(time.process_time() - start)
        probabilities.append(predicted)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    probabilities = [predicted.tolist() for predicted in probabilities]
    print(json.dumps({"seconds": seconds, "megabytes": megabytes, "pGood": probabilities}))


main(*sys.argv[1:])
