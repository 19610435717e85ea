"""A real Slurm of one node, on this machine's loopback address."""

import contextlib
import getpass
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

PATIENCE = 120  # seconds


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as trial:
        return trial.getsockname()[1]


def settings(folder):
    return {
        "ClusterName": "tests",
        "SlurmctldHost": "localhost(127.0.0.1)",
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
        "NodeName": "localhost NodeAddr=127.0.0.1 CPUs=2",
        "PartitionName": "all Nodes=ALL Default=YES",
    }


def on_loopback(command):
    """The daemons listen where the host's name leads. If that is outside, they get a name of their own."""
    if socket.gethostbyname(socket.gethostname()) == "127.0.0.1":
        return command
    return ["unshare", "--uts", "sh", "-c", 'hostname localhost && exec "$@"', "sh", *command]


@contextlib.contextmanager
def running():
    """Gives the environment in which Slurm's commands reach it. If it cannot start, the error has its log."""
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as stack:
        folder = Path(name)
        (folder / "key").write_bytes(os.urandom(64))
        (folder / "slurm.conf").write_text("".join(f"{key}={value}\n" for key, value in settings(folder).items()))
        environment = {**os.environ, "SLURM_CONF": str(folder / "slurm.conf")}
        log = stack.enter_context((folder / "log").open("a"))
        daemons = []

        def start(command, is_ready):
            daemon = stack.enter_context(subprocess.Popen(command, env=environment, stdout=log, stderr=log))
            stack.callback(daemon.kill)
            daemons.append(daemon)
            deadline = time.monotonic() + PATIENCE
            while not is_ready():
                if time.monotonic() > deadline or any(each.poll() is not None for each in daemons):
                    raise RuntimeError(f"Slurm did not start:\n{(folder / 'log').read_text()}")
                time.sleep(0.1)

        def says(command, word):
            return lambda: word in subprocess.run(command, env=environment, capture_output=True, text=True).stdout

        files = {"key-file": "key", "socket": "munge.socket", "pid-file": "munge.pid", "seed-file": "seed"}
        options = [f"--{key}={folder / file}" for key, file in files.items()]
        start(["/usr/sbin/munged", "--foreground", "--force", *options], (folder / "munge.socket").exists)
        start(on_loopback(["/usr/sbin/slurmctld", "-D"]), says(["scontrol", "ping"], "is UP"))
        start(on_loopback(["/usr/sbin/slurmd", "-D", "-N", "localhost"]), says(["sinfo", "--noheader"], "idle "))
        yield environment
