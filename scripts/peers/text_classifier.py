"""The script that a team would otherwise write: files to labels with pandas and scikit-learn."""

import json
import resource
import sys

import pandas as pd
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

dialogs_file, ratings_file, out = sys.argv[1:]
dialogs = pd.read_json(dialogs_file, lines=True)
means = pd.read_csv(ratings_file).groupby("dialog_id")["value"].mean()


def terms_of(speaker):
    texts = [" ".join(t["text"] for t in turns if t["speaker"] == speaker) for turns in dialogs["turns"]]
    return TfidfVectorizer(ngram_range=(1, 2), min_df=3).fit_transform(texts)


terms = hstack([terms_of("user"), terms_of("system")]).tocsr()
rating = dialogs["id"].map(means)
rated = rating.notna().to_numpy()
model = LogisticRegression().fit(terms[rated], rating[rated] >= 3.5)
labels = {"dialog_id": dialogs["id"], "system": dialogs["system"], "p_good": model.predict_proba(terms)[:, 1]}
pd.DataFrame(labels).to_csv(out, index=False)
print(json.dumps({"megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}))
