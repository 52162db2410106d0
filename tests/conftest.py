import os
import shutil
from pathlib import Path

import pytest
from helpers import settle
from hypothesis import settings
from playwright.sync_api import sync_playwright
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


@pytest.fixture
def open_page():
    """Opens a file in Chromium, and fails the test on any console error, dialog or network request."""
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on the PATH")
    problems = []

    def opened(path, address="", **device):
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 900}} | device)
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or problems.append(sent.url))
        page.set_default_timeout(15_000)
        page.goto(path.as_uri() + address)
        return settle(page)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield opened
    assert problems == []


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests on real data, and of the reports, are slow. Those that share a costly fixture stay on one worker."""
    for item in items:
        if {"data", "reports"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
        shared = [name for name in ("checkout", "conda_prefix") if name in item.fixturenames]
        group = "reports" if "reports" in item.fixturenames else "demo" if shared else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))
