import hashlib
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from regionwise.core.errors import InputError
from regionwise.runner.paths import read_registry
from regionwise.studies.download import fetch, matches

CONTENT = b"counts\n" * 1000
CHECKSUM = "sha256:" + hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def server(monkeypatch):
    """A loopback server that gives the answers in `script`, in turn."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    script = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = script.pop(0)
            self.send_response(status)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}/a.csv", script
        http.shutdown()


def test_a_broken_transfer_is_retried(tmp_path, server):
    url, script = server
    script += [(200, CONTENT[:100]), (200, CONTENT)]
    fetch("set/a.csv", url, CHECKSUM, tmp_path / "a.csv")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [CONTENT]


@pytest.mark.parametrize(
    ("answer", "checksum"),
    [((404, b""), CHECKSUM), ((200, CONTENT[::-1]), CHECKSUM), ((200, CONTENT[:9]), ""), ((200, CONTENT), "git:0")],
)
def test_a_failure_names_the_address_and_leaves_nothing(tmp_path, server, answer, checksum):
    url, script = server
    script.append(answer)
    with pytest.raises(InputError, match=f"cannot download {url} .* <folder>/set/a.csv and set data_mirror"):
        fetch("set/a.csv", url, checksum, tmp_path / "a.csv", retries=0)
    assert list(tmp_path.iterdir()) == []


def test_the_mirror_comes_first_and_is_checked(tmp_path, server):
    (tmp_path / "a.csv").write_bytes(CONTENT)
    fetch("a.csv", server[0], CHECKSUM, tmp_path / "out/a.csv", mirror=tmp_path)
    assert (tmp_path / "out/a.csv").read_bytes() == CONTENT
    with pytest.raises(InputError, match="fails its checksum"):
        fetch("a.csv", server[0], "sha256:0", tmp_path / "out/b.csv", mirror=tmp_path)


def test_blob_ids_are_gits(tmp_path):
    (tmp_path / "a").write_bytes(CONTENT)
    assert matches(
        tmp_path / "a", "git:" + subprocess.check_output(["git", "hash-object", tmp_path / "a"], text=True).strip()
    )


def test_the_registry_agrees_with_the_real_files(data):
    present = {name: row for name, row in read_registry().items() if (data / name).exists()}
    assert len(present) > 25
    assert [name for name, row in present.items() if not matches(data / name, row["checksum"])] == []
