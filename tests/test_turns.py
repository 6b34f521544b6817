"""How the cores are counted and shared."""

import os
import subprocess
import sys
import threading

import pytest

from newsdemo.models import turns
from newsdemo.models.cores import cores
from newsdemo.models.lanes import FEWEST_ITEMS, in_lanes
from newsdemo.models.turns import Turns

LOKY = "joblib.externals.loky.backend.context"


@pytest.mark.parametrize(
    ("quota", "asked", "threads"),
    [(3, "", 3), (3, "2", 2), (3, "8", 3), (3, "0", 3), (3, "4,2", 3), (20, "", 6)],
)
def test_threads_follow_the_quota_and_the_affinity(monkeypatch, quota, asked, threads):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(6), raising=False)
    monkeypatch.setattr(f"{LOKY}._cpu_count_cgroup", lambda count: quota)
    monkeypatch.setenv("OMP_NUM_THREADS", asked)
    assert cores.__wrapped__() == threads


def test_a_command_limits_the_pools_that_are_loaded_and_those_to_come():
    program = """
import numpy, os, threadpoolctl
threadpoolctl.threadpool_limits(8)
from newsdemo.cli import main
main(["methods"])
import scipy.linalg
assert {pool["num_threads"] for pool in threadpoolctl.threadpool_info()} <= {1}
assert os.environ["OMP_NUM_THREADS"] == os.environ["RAYON_NUM_THREADS"] == "1"
"""
    variables = os.environ | {"LOKY_MAX_CPU_COUNT": "1", "OMP_NUM_THREADS": "8"}
    subprocess.run([sys.executable, "-c", program], env=variables, check=True)


def giving_way(shared):
    thread = threading.Thread(target=shared.background()(shared.give_way), daemon=True)
    thread.start()
    return thread


def test_only_background_work_waits_for_a_request(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_WAIT_SECONDS", 3600)
    shared = Turns()
    with shared.urgent():
        shared.give_way()
        thread = giving_way(shared)
        thread.join(0.05)
        assert thread.is_alive()
    thread.join(60)
    assert not thread.is_alive()


def test_endless_requests_cannot_stop_background_work(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_WAIT_SECONDS", 0.01)
    shared = Turns()
    with shared.urgent():
        thread = giving_way(shared)
        thread.join(60)
        assert not thread.is_alive()


def test_lanes_keep_their_threads_and_the_order():
    def run():
        return in_lanes(lambda n: (n, threading.current_thread()), range(FEWEST_ITEMS), 2)

    done = [each for _ in range(5) for each in run()]
    assert [n for n, _ in done] == [*range(FEWEST_ITEMS)] * 5
    assert len({thread for _, thread in done}) <= 2
