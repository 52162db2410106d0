import os
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def one_thread_per_worker():
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("REGIONWISE_DATA"):
        pytest.skip("needs real data: set REGIONWISE_DATA to the folder that docs/development.md describes")
    return Path(os.environ["REGIONWISE_DATA"]).resolve()


@pytest.fixture(scope="session")
def conda_prefix(tmp_path_factory):
    """Rule environments are built once for all tests, and kept between runs if SNAKEMAKE_CONDA_PREFIX is set."""
    return os.environ.get("SNAKEMAKE_CONDA_PREFIX") or tmp_path_factory.mktemp("conda")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests on real data are slow. Those that share a costly fixture stay on one worker."""
    for item in items:
        if "data" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
        shared = [name for name in ("checkout", "conda_prefix") if name in item.fixturenames]
        item.add_marker(pytest.mark.xdist_group("demo" if shared else item.path.stem))
