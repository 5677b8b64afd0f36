"""Writes reference.json: SciPy's Wilcoxon p-values and Wilson intervals. Run it in this folder."""

import json

import numpy as np
import scipy
from scipy import stats

random = np.random.default_rng(8)
tests = []
# The sizes straddle 13 and 50, where SciPy changes its method.
for pairs in (2, 5, 13, 14, 30, 50, 51, 100):
    for shift in (0, 0.6):
        plain = (random.normal(shift, 1, pairs)).round(6)
        whole = (3 * plain).round()
        kinds = {
            "distinct": plain,
            "ties": np.where(whole == 0, 1, whole),
            "a zero": np.append(plain[1:], 0),
            "ties and zeros": whole,
            "mostly zeros": np.where(np.arange(pairs) < 3, plain, 0),
        }
        for kind, differences in kinds.items():
            if differences.any():
                p = stats.wilcoxon(differences).pvalue
                tests.append({"kind": kind, "differences": differences.tolist(), "p": float(p)})

intervals = []
for part, whole in ((0, 10), (1, 1), (3, 10), (10, 10), (474, 505), (2, 100000)):
    low, high = stats.binomtest(part, whole).proportion_ci(method="wilson")
    intervals.append({"part": part, "whole": whole, "low": float(low), "high": float(high)})


def lines(rows):
    return "[\n" + ",\n".join(json.dumps(row) for row in rows) + "\n]"


with open("reference.json", "w") as out:
    out.write(f'{{"scipy": "{scipy.__version__}", "wilcoxon": {lines(tests)}, "wilson": {lines(intervals)}}}\n')
