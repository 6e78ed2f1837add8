"""Sharing a job's rows among threads, which stay awake from one step to the next."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from typing import Any

from starfray.runtime.loops import LEADING, LINGERING, Share


class Team:
    """The caller leads, and `helpers` more threads take pieces of the job while they are awake."""

    def __init__(self, share: Share, helpers: int) -> None:
        self.share, self.helpers = share, helpers
        self.awake: list[Future[int]] = []
        self.process = os.getpid()

    def work(self, loop: Callable[[tuple[Any, ...]], int], arrays: tuple[Any, ...]) -> None:
        if self.process != os.getpid():  # threads do not survive a fork
            self.awake, self.process = [], os.getpid()
        self.awake = [helper for helper in self.awake if not helper.done()]
        while len(self.awake) < self.helpers:
            self.awake.append(_pool(self.helpers, self.process).submit(loop, (*arrays, LINGERING)))
        try:
            finished = loop((*arrays, LEADING))
        except BaseException:
            self._dismiss()
            raise
        if not finished:  # a helper has failed, or is being kept from running
            for helper in self._dismiss():
                helper.result()

    def _dismiss(self) -> list[Future[int]]:
        """Wait until each helper has left the piece that it has."""
        self.share.dismissed.count, helpers = 1, self.awake
        wait(helpers)
        self.share.untaken.count = self.share.dismissed.count = 0
        self.awake = []
        return helpers


@cache
def _pool(count: int, process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count, thread_name_prefix="starfray")
