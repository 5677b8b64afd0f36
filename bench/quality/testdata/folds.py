#!/usr/bin/env python3
"""Writes the folds that bench/peer/reference.py makes at seed 0: a digit for each row, or a dash if no fold holds it.

usage: folds.py DATA
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, train_test_split

COHORTS = {
    "uci-697/data.csv": (";", "Target", "Dropout"),
    "oulad/day60.csv": (",", "final_result", "Withdrawn"),
    "synthetic-university/wide.csv": (",", "Dropout", "1"),
}

for path, (separator, label, positive) in COHORTS.items():
    status = pd.read_csv(Path(sys.argv[1], path), sep=separator)[label].astype(str).to_numpy()
    y, labelled = (status == positive).astype(int), np.flatnonzero(status != "Enrolled")
    rows, _ = train_test_split(labelled, test_size=0.2, stratify=y[labelled], random_state=0)
    folds = np.full(len(y), "-")
    for fold, (_, held) in enumerate(StratifiedKFold(5, shuffle=True, random_state=0).split(rows, y[rows])):
        folds[rows[held]] = str(fold)
    Path(__file__).with_name(f"{Path(path).parent}.folds").write_text("".join(folds) + "\n")
