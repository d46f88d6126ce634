"""Prints the AUC, the mean seconds and the version of each Python peer, for bench/speed.R."""

import statistics
import sys
import time
from collections.abc import Callable
from importlib.metadata import version

import numpy as np
import rapidstats.metrics
import scors
import sklearn.metrics


def seconds(work: Callable[[], float], budget: float = 1.0) -> float:
    times: list[float] = []
    while len(times) < 50 and sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.mean(times)


def main(path: str) -> None:
    outcome, score = np.fromfile(path).reshape(2, -1)
    is_case = outcome == 1
    peers: dict[str, Callable[[], float]] = {
        "rapidstats": lambda: rapidstats.metrics.roc_auc(is_case, score),
        "scors": lambda: scors.roc_auc(is_case, score),
        "scikit-learn": lambda: sklearn.metrics.roc_auc_score(is_case, score),
    }
    for name, work in peers.items():
        print(name, float(work()), seconds(work), version(name))


if __name__ == "__main__":
    main(sys.argv[1])
