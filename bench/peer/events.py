#!/usr/bin/env python3
"""CPU seconds that Polars takes for the aggregates that we make of a table of events.

usage: events.py EVENTS.parquet DAY FIRST_DAY...
It prints the seconds to read and to aggregate, by the faster of its two engines, and each aggregate's sum.
"""

import json
import sys
import time
from datetime import date

import polars as pl

KEY, ACTIONS = ["student_id", "term"], ["forum", "quiz", "reading", "video"]
minutes, age = pl.col("minutes"), pl.col("age")


def common(suffix: str) -> dict[str, pl.Expr]:
    figures = {"(rows):count": pl.len(), "minutes:mean": minutes.mean(), "minutes:lowest": minutes.min(), "minutes:total": minutes.sum()}
    figures |= {f"action:is {action}": (pl.col("action") == action).sum() for action in ACTIONS}
    return {name + suffix: figure for name, figure in figures.items()}


def standing(*names: str) -> list[pl.Expr]:
    return [(pl.col(name) - pl.col(name).mean().over("term")).alias(name + " standing") for name in names]


def aggregates(events: pl.LazyFrame, day: int, starts: list[int]) -> list[pl.LazyFrame]:
    days = pl.col("date").cast(pl.Int32)
    events = events.with_columns(term=pl.sum_horizontal([(days >= start).cast(pl.Int8) for start in starts[1:]]))
    so_far = events.with_columns(age=pl.lit(pl.Series(starts, dtype=pl.Int32)).gather(pl.col("term")) + day - days).filter(age >= 0)
    now = so_far.group_by(KEY).agg(**common(""), **{
        "(rows):since": age.min(), "(rows):week": (age < 7).sum(), "(rows):recent": (age < 28).sum(),
        "days": pl.when(age < 28).then(pl.lit(2, pl.UInt32).pow(age.clip(0, 27))).otherwise(0).cast(pl.UInt32).bitwise_or(),
        "recent minutes": (minutes * (age < 28)).sum(),
    })
    latest = so_far.join(now.select(*KEY, age=pl.col("(rows):since")), on=[*KEY, "age"], how="semi").group_by(KEY).agg(
        minutes.mean().alias("minutes:latest"), pl.col("action").first().alias("latest action"))
    count, recent, total = pl.col("(rows):count"), pl.col("(rows):recent"), pl.col("minutes:total")
    now = now.join(latest, on=KEY).with_columns(
        *standing("(rows):count", "(rows):recent", "minutes:total", "minutes:mean", "minutes:latest"),
        pl.col("days").bitwise_count_ones().alias("(rows):active"), (pl.col("(rows):week") / count).alias("(rows):week's share"),
        (pl.col("recent minutes") / recent - (total - pl.col("recent minutes")) / (count - recent)).alias("minutes:change"))
    before = events.filter(pl.col("term") < len(starts) - 1).group_by(KEY).agg(**common(" last term"))
    return [now, before.with_columns(standing("(rows):count last term", "minutes:mean last term"))]


def main() -> None:
    day, starts = int(sys.argv[2]), [(date.fromisoformat(first) - date(1970, 1, 1)).days for first in sys.argv[3:]]
    began = time.process_time()
    events = pl.scan_parquet(sys.argv[1]).with_columns(pl.col("action").cast(pl.Enum(ACTIONS))).collect(engine="streaming")
    reading, seconds = time.process_time() - began, []
    for engine in ("streaming", "in-memory"):
        began = time.process_time()
        frames = pl.collect_all(aggregates(events.lazy(), day, starts), engine=engine)
        seconds.append(time.process_time() - began)
    names = [*common(""), *common(" last term"), "(rows):since", "(rows):week", "(rows):recent", "(rows):active", "minutes:latest"]
    sums = {name: frame[name].cast(pl.Float64).sum() for frame in frames for name in names if name in frame.columns}
    print(json.dumps({"reading": reading, "features": min(seconds), "sums": sums}))


if __name__ == "__main__":
    main()
