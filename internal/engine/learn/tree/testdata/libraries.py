"""Writes libraries.json: generated rows, and the scores that three libraries give them after fitting them.

No column has more values than bins, so the learners have the same splits to choose from.
"""

import json
from pathlib import Path

import numpy as np
from lightgbm import LGBMClassifier
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

ROWS = 400
random = np.random.default_rng(0)
x = random.integers(0, 20, (ROWS, 4)).astype(float)
left = random.random(ROWS) < 1 / (1 + np.exp(2 - x[:, 0] / 4 + x[:, 1] * x[:, 2] / 100))
x[random.random(ROWS) < np.where(left, 0.3, 0.1), 1] = np.nan
weights = random.uniform(0.5, 1.5, ROWS).round(3)

models = {
    "tree": DecisionTreeClassifier(max_depth=4),
    "gbdt-depthwise": XGBClassifier(n_estimators=20, max_depth=3, learning_rate=0.1, base_score=np.average(left, weights=weights)),
    "gbdt-leafwise": LGBMClassifier(n_estimators=20, num_leaves=6, min_child_samples=1, min_data_in_bin=1, reg_lambda=2, verbose=-1),
}
scores = {name: m.fit(x, left, sample_weight=weights).predict_proba(x)[:, 1].astype(float).round(6).tolist() for name, m in models.items()}
columns = np.nan_to_num(x.T, nan=-1).astype(int).tolist()
document = {"columns": columns, "left": left.tolist(), "weights": weights.tolist(), "scores": scores}
Path(__file__).with_suffix(".json").write_text(json.dumps(document, separators=(",", ":")) + "\n")
