#!/usr/bin/env python3
"""The peer's validation quality for each of the 28 candidates, at one setting per learner.

Prints the figures with the folds that gave them, so that bench/quality can train on the same rows.
"""

import argparse
import json
import time

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold, train_test_split
from threadpoolctl import threadpool_limits

from reference import FOLDS, SAMPLERS, Array, fit_score, prepare

SETTINGS = {
    "tree": {"max_depth": 10, "min_samples_leaf": 10},
    "svm": {},
    "mlp": {"hidden_layer_sizes": (64, 32)},
    "forest": {"max_depth": None},
    "gbdt-depthwise": {"n_estimators": 100, "max_depth": 6},
    "gbdt-symmetric": {"iterations": 300, "depth": 4},
    "gbdt-leafwise": {"n_estimators": 100, "num_leaves": 63},
}


def judge(x: Array, y: Array, train: Array, held: Array, sampler: str, seed: int) -> dict[str, list[float]]:
    fold = prepare(x[train], y[train], x[held], sampler, seed)
    results = {}
    for learner, params in SETTINGS.items():
        with threadpool_limits(1):
            start = time.perf_counter()
            scores = fit_score(learner, params, *fold, seed)
            seconds = time.perf_counter() - start
        results[learner] = [roc_auc_score(y[held], scores), average_precision_score(y[held], scores), seconds]
    return results


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("cohort")
    cli.add_argument("--label", required=True)
    cli.add_argument("--positive", default="1")
    cli.add_argument("--unresolved", nargs="*", default=[])
    cli.add_argument("--exclude", nargs="*", default=[])
    cli.add_argument("--sep", default=",")
    cli.add_argument("--seed", type=int, default=0)
    cli.add_argument("--lone", action="store_true", help="only the first fold, unsampled: for timing")
    args = cli.parse_args()

    table = pd.read_csv(args.cohort, sep=args.sep)
    labelled = np.flatnonzero(~table[args.label].isin(args.unresolved))
    y = (table.pop(args.label).astype(str) == args.positive).to_numpy(int)
    x = pd.get_dummies(table.drop(columns=args.exclude)).to_numpy(np.float32)
    rows, _ = train_test_split(labelled, test_size=0.2, stratify=y[labelled], random_state=args.seed)
    splits = StratifiedKFold(FOLDS, shuffle=True, random_state=args.seed).split(rows, y[rows])
    folds = [(rows[train], rows[held]) for train, held in splits]

    samplers, judged_folds = (["none"], folds[:1]) if args.lone else (SAMPLERS, folds)
    leaderboard = {}
    for sampler in samplers:
        judged = Parallel(n_jobs=-1)(delayed(judge)(x, y, *fold, sampler, args.seed) for fold in judged_folds)
        for learner, params in SETTINGS.items():
            means = np.mean([fold[learner] for fold in judged], axis=0)
            leaderboard[f"{learner}+{sampler}"] = {"params": params} | dict(zip(("rocAuc", "averagePrecision", "seconds"), means))
    print(json.dumps({"leaderboard": leaderboard, "heldRows": [sorted(held.tolist()) for _, held in folds]}))


if __name__ == "__main__":
    main()
