"""A real Slurm of one node, on this machine's loopback address."""

import contextlib
import getpass
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as trial:
        return trial.getsockname()[1]


def settings(folder):
    host = socket.gethostname().split(".")[0]
    address = socket.gethostbyname(socket.gethostname())
    return {
        "ClusterName": "tests",
        "SlurmctldHost": f"{host}({address})",
        "SlurmctldPort": free_port(),
        "SlurmdPort": free_port(),
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
        "SlurmUser": getpass.getuser(),
        "SlurmdUser": getpass.getuser(),
        "AuthInfo": f"socket={folder}/munge.socket",
        "StateSaveLocation": folder,
        "SlurmdSpoolDir": folder,
        "SlurmctldPidFile": folder / "controller.pid",
        "SlurmdPidFile": folder / "node.pid",
        "ProctrackType": "proctrack/linuxproc",
        "SelectType": "select/cons_tres",
        "SelectTypeParameters": "CR_CPU",
        "SchedulerParameters": "batch_sched_delay=0,sched_interval=1",
        "SlurmdParameters": "config_overrides",
        "NodeName": f"{host} NodeAddr={address} CPUs=2",
        "PartitionName": "all Nodes=ALL Default=YES",
    }


@contextlib.contextmanager
def running():
    """Gives the environment in which Slurm's commands reach it, or None if it cannot run here."""
    if not socket.gethostbyname(socket.gethostname()).startswith("127."):
        yield None
        return
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as daemons:
        folder = Path(name)
        (folder / "key").write_bytes(os.urandom(64))
        (folder / "slurm.conf").write_text("".join(f"{key}={value}\n" for key, value in settings(folder).items()))
        environment = {**os.environ, "SLURM_CONF": str(folder / "slurm.conf")}
        files = {"key-file": "key", "socket": "munge.socket", "pid-file": "munge.pid", "seed-file": "seed"}
        munged = ["munged", "--foreground", "--force", *(f"--{key}={folder / file}" for key, file in files.items())]
        for program, *options in (munged, ["slurmctld", "-D"], ["slurmd", "-D"]):
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            daemon = daemons.enter_context(
                subprocess.Popen([f"/usr/sbin/{program}", *options], env=environment, **quiet)
            )
            daemons.callback(daemon.kill)
            time.sleep(0.5)
        for _ in range(30):
            if b"idle" in subprocess.run(["sinfo", "--noheader"], env=environment, capture_output=True).stdout:
                yield environment
                return
            time.sleep(0.5)
        yield None
