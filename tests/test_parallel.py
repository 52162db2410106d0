import logging
import threading

from regionwise.core import parallel


def test_threads_work_at_once_and_keep_the_order():
    meeting = threading.Barrier(2, timeout=20)
    with parallel.using(2):
        assert parallel.each(lambda item: (meeting.wait(), item)[1], range(6)) == list(range(6))


def test_long_work_tells_how_far_it_is(monkeypatch, caplog):
    monkeypatch.setattr(parallel, "_QUIET", -1)
    with caplog.at_level(logging.INFO, "regionwise"):
        parallel.each(abs, range(2), "adding")
    assert caplog.messages == ["adding, 50%", "adding, 100%"]
