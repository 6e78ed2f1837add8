"""Where jobs run: in this process, on this machine's cores, or on a Ray cluster."""

from __future__ import annotations

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

import loky

from starfray.errors import StarfrayError, within
from starfray_agents.extras import naming_extras

MAX_WORKERS = 256
JOBS_A_CORE = 3  # in hand at a time: enough that none waits, and memory stays flat
RETRIES = 8  # of a job whose Ray worker or node dies
SECONDS_TO_CONNECT = 5
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
GO_ON = "The same command goes on from the finished jobs."

J = TypeVar("J")
R = TypeVar("R")


class Pool(NamedTuple):
    submit: Callable[[Any], Future[Any]]
    cores: Callable[[], int]


@dataclass(frozen=True)
class Workers:
    """So many processes, by default one for each core, or else the Ray cluster at an address."""

    count: int | None = None
    ray: str | None = None

    def __post_init__(self) -> None:
        if self.count is not None:
            within("The number of workers", self.count, 1, MAX_WORKERS)
        if self.ray is not None and self.count is not None:
            raise StarfrayError("A Ray cluster has its own workers: give it or their number.")
        if self.ray is not None:
            with naming_extras():
                import_module("ray")

    def run(
        self, work: Callable[[J], R], jobs: Iterable[J], warm_up: Callable[[], object]
    ) -> Iterator[tuple[J, R]]:
        """Each job with its result, as it finishes. `warm_up` compiles what processes will load."""
        jobs = iter(jobs)
        first = list(islice(jobs, self.count or loky.cpu_count()))
        jobs = chain(first, jobs)
        if self.ray is not None and first:
            with _cluster(self.ray, work) as pool:
                yield from _as_finished(pool, jobs)
        elif len(first) > 1:
            warm_up()
            with _processes(len(first), work) as pool:
                yield from _as_finished(pool, jobs)
        else:
            yield from ((job, work(job)) for job in jobs)


def _as_finished(pool: Pool, jobs: Iterator[J]) -> Iterator[tuple[J, Any]]:
    in_hand: dict[Future[Any], J] = {}
    while True:
        room = max(JOBS_A_CORE * pool.cores() - len(in_hand), 0)
        in_hand |= {pool.submit(job): job for job in islice(jobs, room)}
        if not in_hand:
            return
        finished = wait(in_hand, return_when=FIRST_COMPLETED).done
        for future in sorted(finished, key=lambda future: future.exception() is not None):
            yield in_hand.pop(future), future.result()


@contextmanager
def _processes(count: int, work: Callable[[Any], Any]) -> Iterator[Pool]:
    executor = loky.ProcessPoolExecutor(
        count, initializer=_serve, initargs=(os.getpid(),), env=ONE_THREAD
    )
    try:
        yield Pool(lambda job: executor.submit(work, job), lambda: count)
    except BrokenExecutor:
        raise StarfrayError(f"A worker was killed, perhaps for lack of memory. {GO_ON}") from None
    finally:
        executor.shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str, work: Callable[[Any], Any]) -> Iterator[Pool]:
    _knock(address)
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    ours = not ray.is_initialized()
    try:
        if ours:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, RuntimeError, ValueError) as error:
        raise StarfrayError(f"Cannot join the Ray cluster at {address}: {error}") from None
    try:
        remote = ray.remote(num_cpus=1, max_retries=RETRIES)(work)
        yield Pool(
            lambda job: remote.remote(job).future(),
            lambda: max(int(ray.cluster_resources().get("CPU", 0)), 1),
        )
    except ray.exceptions.RayError as error:
        reason = str(getattr(error, "cause", error)).strip().rpartition("\n")[2]
        raise StarfrayError(f"A job failed on the cluster: {reason} {GO_ON}") from None
    finally:
        if ours:
            ray.shutdown()


def _knock(address: str) -> None:
    """Ray tries a wrong address for many minutes before it says so."""
    if address == "auto":
        return
    try:
        parts = urlsplit(f"//{address}")
        if not (parts.hostname and parts.port) or parts.path:
            raise ValueError("give the head node's HOST:PORT, or auto")
        socket.create_connection((parts.hostname, parts.port), SECONDS_TO_CONNECT).close()
    except (OSError, ValueError) as error:
        raise StarfrayError(f"Cannot reach a Ray cluster at {address!r}: {error}.") from None
