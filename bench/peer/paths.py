#!/usr/bin/env python3
"""Seconds that pandas and LightGBM take for the steps around a selection.

usage: paths.py flat FOLDER LISTED    FOLDER holds cohort.csv
       paths.py history FOLDER        a MIDFIELD folder
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from lightgbm import LGBMClassifier

from enrolled import panel


def seconds(step: Callable[[], object]) -> float:
    start = time.perf_counter()
    step()
    return time.perf_counter() - start


def features(path: Path) -> pd.DataFrame:
    x = pd.read_csv(path).drop(columns=["student_id", "status"])
    return x.astype(dict.fromkeys(x.select_dtypes(exclude="number"), "category"))


def flat(folder: Path, listed: int) -> dict[str, float]:
    text = folder / "cohort.csv"
    table, x = pd.read_csv(text), features(text)
    model = LGBMClassifier(n_estimators=300, verbose=-1).fit(x, table.status == "dropout")
    return {
        "score": seconds(lambda: model.predict_proba(features(text))),
        "shap": seconds(lambda: model.predict(x[:listed], pred_contrib=True)),
    }


if __name__ == "__main__":
    kind, folder = sys.argv[1], Path(sys.argv[2])
    print(json.dumps(flat(folder, int(sys.argv[3])) if kind == "flat" else {"history": seconds(lambda: panel(folder))}))
