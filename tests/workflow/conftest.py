import shutil

import pytest
from helpers import ROOT, snakemake
from playwright.sync_api import sync_playwright

PROJECT = ("src", "workflow", "scripts", "envs", "config", "resources", "profiles")
FILES = ("Snakefile", "pyproject.toml", "README.md", "LICENSE", ".gitignore")


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    """A copy of the project, so that tests can edit it, with a finished demo."""
    root = tmp_path_factory.mktemp("checkout")
    for folder in PROJECT:
        shutil.copytree(ROOT / folder, root / folder)
    for file in FILES:
        shutil.copy(ROOT / file, root)
    snakemake(root, root=root)
    return root


@pytest.fixture
def open_page():
    """Opens a file in Chromium, and fails the test on any console error, dialog or network request."""
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on the PATH")
    problems = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or problems.append(request.url))
        yield lambda path: page.goto(path.as_uri()) and page
    assert problems == []
