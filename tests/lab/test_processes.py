"""Work that is shared among this machine's cores gives what it gives in one process."""

import os
import subprocess
import sys
from contextlib import chdir, suppress
from pathlib import Path

import psutil
import pytest
from pipeline.test_baselines import PROTOCOLS, run
from projects import wait_until

from readscale import ReadscaleError, processes
from readscale.errors import ReadscaleWarning, warn
from readscale.pipeline import folders
from readscale.pipeline.stages.fit import computing

WAITING = """
import os, time
from readscale import processes

def wait(name):
    open(f"{os.getpid()}.pid", "w").close()
    time.sleep(600)

processes.usable_cores = lambda: 2
list(processes.in_processes(wait, "ab"))
"""


@pytest.fixture(autouse=True)
def two_cores(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(processes, "usable_cores", lambda: 2)
    monkeypatch.setattr(computing, "usable_cores", lambda: 2)
    monkeypatch.setattr(computing, "FITS_IN_A_TASK", 1)


@pytest.mark.parametrize("name", ["mixed", "additive"])
def test_fits_in_other_processes_have_the_same_bytes(name, monkeypatch):
    Path("here").mkdir()
    with chdir("here"):
        expected = run("ab", PROTOCOLS[name])
    monkeypatch.setattr(computing, "WORTH_PROCESSES", 1)
    monkeypatch.setattr(computing, "evaluate", None)  # so this process cannot fit
    assert run("ab", PROTOCOLS[name]) == expected


def test_a_fit_that_fails_in_another_process_is_reported_and_costs_no_other(monkeypatch):
    def evaluate(observations, predictors, *rest, real=computing.evaluate):
        calls.append(1)
        if len(calls) != 2:
            raise ReadscaleError("a planted fault")
        return real(observations, predictors, *rest)

    calls = []
    monkeypatch.setattr(computing, "WORTH_PROCESSES", 1)
    monkeypatch.setattr(computing, "in_processes", map)
    monkeypatch.setattr(computing, "evaluate", evaluate)
    with pytest.raises(ReadscaleError, match=r"a \(given\).*a planted fault"):
        run("ab", PROTOCOLS["additive"])
    assert (len(calls), len(list(folders.RESULTS.rglob("*.parquet")))) == (3, 1)


def test_outcomes_keep_their_order_and_warnings_come_home():
    def work(number):
        warn(f"doubt {number}")
        return number, os.getpid()

    with pytest.warns(ReadscaleWarning) as caught:
        numbers, pids = zip(*processes.in_processes(work, range(5)), strict=True)
    assert [str(warning.message) for warning in caught] == [f"doubt {n}" for n in range(5)]
    assert numbers == (0, 1, 2, 3, 4)
    assert os.getpid() not in pids


def test_no_process_outlives_a_stage_that_is_killed():
    def has_ended(pid):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        return True

    stage = subprocess.Popen([sys.executable, "-c", WAITING], stderr=subprocess.DEVNULL)
    wait_until(lambda: len(list(Path().glob("*.pid"))) == 2)
    pids = [int(path.stem) for path in Path().glob("*.pid")]
    assert not any(map(has_ended, pids))
    stage.kill()
    stage.wait()
    wait_until(lambda: all(map(has_ended, pids)))
