"""The width of statsmodels' cluster-robust 95% interval: of the mean, or of the gap between two systems."""

import json
import sys

import numpy as np
import statsmodels.api as sm

dialogs = json.load(sys.stdin)
good = np.array([dialog["ratings"][0]["value"] for dialog in dialogs])
is_second = np.array([dialog["system"] == "b" for dialog in dialogs], dtype=float)
design = sm.add_constant(is_second) if is_second.any() else np.ones((len(good), 1))
ways = [way for way in ("user", "task") if way in dialogs[0]]
groups = np.column_stack([np.unique([dialog[way] for dialog in dialogs], return_inverse=True)[1] for way in ways])
fit = sm.OLS(good, design).fit(cov_type="cluster", cov_kwds={"groups": groups.squeeze()}, use_t=True)
low, high = fit.conf_int()[-1]
print(high - low)
