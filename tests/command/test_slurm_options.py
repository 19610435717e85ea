"""What the farm says to Slurm, heard by stand-ins for its commands. A real one of several clusters needs a database."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import WICK
from named_files import DOT

FARM = ["farm", "s.yaml", "-o", "#.csv", "--cache", "c", "--jobs", "1"]
RUN_IT = 'for script; do :; done; SLURM_ARRAY_TASK_ID=0 sh "$script"'
ANSWER = 'echo "Welcome to the cluster"; echo "$(grep -c ^sbatch calls)$CLUSTER"'


def stand_ins(**bodies):
    Path("s.yaml").write_text(DOT)
    Path("bin").mkdir()
    usual = {"scontrol": "", "sinfo": "echo 64; echo 6", "sbatch": f"{RUN_IT}; {ANSWER}", "squeue": "", "scancel": ""}
    for name, body in {**usual, **bodies}.items():
        Path("bin", name).write_text(f'#!/bin/sh\necho {name} "$@" >>calls\n{body}\n')
        Path("bin", name).chmod(0o755)
    return {**os.environ, "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}


def calls(name):
    lines = Path("calls").read_text().splitlines() if Path("calls").exists() else []
    return [line.split()[1:] for line in lines if line.split()[0] == name]


@pytest.mark.parametrize(
    ("words", "asked"),
    [([], ["--cpus-per-task=6"]), (["--threads=3"], ["--cpus-per-task=3"]), (["--sbatch=--cpus-per-gpu=2"], [])],
)
def test_every_job_asks_for_cpus_and_a_good_run_needs_no_squeue(wick, words, asked):
    wick(*FARM, *words, env=stand_ins())
    assert [[word for word in call if "cpus-per-task" in word] for call in calls("sbatch")] == [asked] * 3
    assert not calls("squeue") and not list(Path("c/farm").glob("logs-*"))


def test_a_job_uses_the_cpus_that_it_was_given(wick):
    Path("s.yaml").write_text(DOT)
    wick("run", "s.yaml", "--stats", "s.json", env={**os.environ, "SLURM_CPUS_PER_TASK": "1"})
    assert json.loads(Path("s.json").read_text())["threads"] == 1


def test_later_jobs_and_questions_go_to_the_cluster_that_took_the_first(wick):
    """The simulation fails, and squeue does too at first."""
    squeue = '[ "$(grep -c ^squeue calls)" = 1 ] && exit 1; echo "CLUSTER: far"; env | grep SQUEUE_ >env'
    environment = stand_ins(
        sbatch=f'case "$*" in *wick-simulate*) rm s.yaml; {RUN_IT};; esac; {ANSWER}', squeue=squeue + "; :"
    )
    environment |= {"CLUSTER": ";far", "SQUEUE_STATES": "all"}
    message = wick(*FARM, "--sbatch=--clusters=near,far", env=environment, status=1).stderr
    assert "cannot read s.yaml" in message and "Slurm jobs 1,2,3\n" in message
    assert [call[-3] for call in calls("sbatch")] == ["--clusters=near,far", "--clusters=far", "--clusters=far"]
    assert "--dependency=afterok:1" in calls("sbatch")[1]
    assert [call[-2:] for call in calls("squeue")] == [["--jobs=1,2,3", "--clusters=far"]] * 2
    assert Path("env").read_text() == ""
    assert "cannot read s.yaml" in next(Path("c/farm").glob("logs-*/simulate.0")).read_text()


def test_ctrl_c_cancels_the_jobs_on_their_cluster():
    environment = stand_ins(sbatch=ANSWER, squeue="echo 1_0") | {"CLUSTER": ";far"}
    with subprocess.Popen([WICK, *FARM], env=environment, stderr=subprocess.PIPE) as farm:
        while len(calls("sbatch")) < 3 and farm.poll() is None:
            time.sleep(0.01)
        farm.send_signal(signal.SIGINT)
        farm.communicate()
    assert farm.returncode == 1 and calls("scancel") == [[job, "--clusters=far"] for job in "321"]
