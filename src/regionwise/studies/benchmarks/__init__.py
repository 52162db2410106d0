"""Tests of accuracy and speed, and the outside peers that take part in them."""

from dataclasses import dataclass

from regionwise.core.methods import Method

# Each is `problems(raw, seed, pairs) -> list[Problem]`.
TESTS = {
    "holdout": Method("regionwise.studies.benchmarks.holdout:problems", "The paper's holdout"),
    "thinning": Method("regionwise.studies.benchmarks.thinning:problems", "Thinning"),
    "false_correlation": Method("regionwise.studies.benchmarks.false_correlation:problems", "False correlation"),
}
FOLDS = 5


@dataclass(frozen=True)
class Peer:
    """Someone else's package, run by `scripts/peers/run_<package>` in the environment `envs/<package>.yaml`."""

    package: str
    label: str
    variant: str = ""
    language: str = "py"


DENOISING_PEERS = {
    "magic": Peer("magic", "MAGIC, on CPM"),
    "magic_sqrt": Peer("magic", "MAGIC, on square roots", "sqrt"),
    "saver": Peer("saver", "SAVER", language="R"),
    "deepimpute": Peer("deepimpute", "DeepImpute, on counts"),
    "deepimpute_cpm": Peer("deepimpute", "DeepImpute, on CPM", "cpm"),
}
REGION_PEERS = {
    "banksy": Peer("banksy", "BANKSY, lambda 0.2", "0.2"),
    "banksy_cells": Peer("banksy", "BANKSY, lambda 0.8", "0.8"),
    "spagcn": Peer("spagcn", "SpaGCN"),
    "stagate": Peer("stagate", "STAGATE"),
    "graphst": Peer("graphst", "GraphST"),
    "graphst_unrefined": Peer("graphst", "GraphST", "unrefined"),
    "cellcharter": Peer("cellcharter", "CellCharter"),
}
