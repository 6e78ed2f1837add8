"""Runs the commands on a two-node Ray cluster, and kills the second node during the tournament.

It is the first process of its own network and process namespaces, so Ray can reach nothing but its
own two nodes, and all that it starts ends with it.
"""

import os
import secrets
import shlex
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from tests.tournament.support import STARFRAY

HEAD, NODE = "10.99.0.1", "10.99.0.2"
ADDRESS = f"{HEAD}:6379"
RAY_START = (
    f"{shlex.quote(sys.executable)} -m ray.scripts.scripts start"
    " --num-cpus=1 --object-store-memory=100000000 --disable-usage-stats"
)
SETTINGS = {
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_health_check_initial_delay_ms": "0",
    "RAY_health_check_period_ms": "500",
}


def shell(line):
    subprocess.run(line, shell=True, check=True)


def start_cluster(hidden):
    """The second node has namespaces of its own, a link to the head, and no sight of `hidden`."""
    script = f"""set -e; echo; read linked
        mount -t tmpfs none {shlex.quote(str(hidden))}
        ip link set lo up; ip address add {NODE}/24 dev node; ip link set node up
        {RAY_START} --address={ADDRESS} --node-ip-address={NODE} >&2
        echo joined; exec sleep infinity"""
    namespaces = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    node = subprocess.Popen(
        [*namespaces, "sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    node.stdout.readline()
    shell(f"ip link set lo up && ip link add head type veth peer name node netns {node.pid}")
    # The head's address is on its loopback, since the link goes when the second node does.
    shell(f"ip address add {HEAD}/32 dev lo && ip link set head up && ip route add {NODE} dev head")
    shell(f"{RAY_START} --head --node-ip-address={HEAD} --include-dashboard=false")
    os.write(node.stdin.fileno(), b"\n")
    assert node.stdout.readline() == b"joined\n"
    return node


def is_playing(node):
    """Ray names a worker's process after the task that it is running."""
    network = Path(f"/proc/{node.pid}/ns/net").readlink()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            title = (process / "cmdline").read_bytes()
            if title.startswith(b"ray::play") and (process / "ns" / "net").readlink() == network:
                return True
    return False


def main(folder):
    assert os.getpid() == 1
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en"))] == []
    os.environ.update(SETTINGS, RAY_TMPDIR="/dev/shm")
    shell("mount -t tmpfs none /dev/shm")
    inputs, on_ray = folder / "inputs", ["--ray", ADDRESS, "--json"]
    node = start_cluster(hidden=inputs)

    training = ["train-set", inputs / "training.json", "--seeds", "0,1", "--out", folder / "runs"]
    subprocess.run([*STARFRAY, *training, *on_ray], check=True)

    tournament = ["tournament", inputs / "tournament.json", "--out", folder / "out"]
    with (folder / "printed.json").open("w") as printed:
        process = subprocess.Popen(
            [*STARFRAY, *tournament, *on_ray], stdout=printed, stderr=subprocess.PIPE, text=True
        )
    next(line for line in process.stderr if line.endswith("battles\n"))
    while not is_playing(node):
        assert process.poll() is None, "The second node was given no job to be killed in."
        time.sleep(0.001)
    node.kill()
    print(process.communicate()[1], file=sys.stderr)
    assert process.returncode == 0


if __name__ == "__main__":
    main(Path(sys.argv[1]))
