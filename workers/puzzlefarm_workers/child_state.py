"""Memory that a worker's main process shares with its children, so that it knows what each is doing.

When a child dies or hangs, its seat names the very seed.
"""

import ctypes
import json
import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager

from puzzlefarm.errors import Unreachable
from puzzlefarm_storage.faults import ServiceFault
from puzzlefarm_storage.queries.ranges import Lease

NO_SEED = -1


class CurrentWork(ctypes.Structure):
    _fields_ = (
        ("range_id", ctypes.c_int64),
        ("token", ctypes.c_int64),
        ("seed", ctypes.c_int64),
    )
    range_id: int
    token: int
    seed: int

    def note(self, seed: int) -> None:
        self.seed = seed

    @property
    def lease(self) -> Lease | None:
        return Lease(self.range_id, self.token) if self.range_id else None

    @property
    def culprit(self) -> int | None:
        """The seed to blame if the child dies now."""
        return None if self.seed == NO_SEED else self.seed


class ChildState(ctypes.Structure):
    """Written by one child, and by the child that replaces it."""

    _fields_ = (
        ("pid", ctypes.c_int64),
        ("busy", ctypes.c_bool),
        ("has_claimed", ctypes.c_bool),
        ("leaving", ctypes.c_bool),
        ("ticks", ctypes.c_int64),
        ("tasks_done", ctypes.c_int64),
        ("tries", ctypes.c_int64),
        ("doing", CurrentWork),
        ("died_doing", CurrentWork),
        ("signature", ctypes.c_char * 64),
        ("died_proving", ctypes.c_char * 64),
        ("disk_fault", ctypes.c_char * 1000),
        ("fault", ctypes.c_char * 8000),
    )
    pid: int
    busy: bool
    has_claimed: bool
    leaving: bool
    """Set by the main process, when the child is to claim no more."""
    ticks: int
    tasks_done: int
    tries: int
    doing: CurrentWork
    died_doing: CurrentWork
    """What the child before this one left undone, until the main process has dealt with it."""
    signature: bytes
    """The one that it is trying to reproduce."""
    died_proving: bytes
    disk_fault: bytes
    fault: bytes
    """A `ServiceFault` as JSON, until the main process has taken it."""

    def report(self, error: Unreachable) -> None:
        if isinstance(error, ServiceFault) and not self.fault:
            self.fault = json.dumps([error.kind, error.cause[:800], error.remedy[:400]]).encode()[:7999]

    def take_fault(self) -> ServiceFault | None:
        try:
            fault = ServiceFault(*json.loads(self.fault))
        except ValueError:
            # There is none, or the child is writing it just now.
            return None
        self.fault = b""
        return fault

    def move_in(self) -> None:
        if self.doing.range_id:
            self.died_doing = self.doing
        if self.signature:
            self.died_proving = self.signature
        self.doing, self.signature = CurrentWork(0, 0, NO_SEED), b""
        self.fault, self.busy, self.pid = b"", False, os.getpid()

    @contextmanager
    def task(self) -> Iterator[None]:
        self.tick()
        self.busy, self.has_claimed = True, False
        try:
            yield
        finally:
            self.busy = False
            self.tasks_done += 1

    def tick(self) -> None:
        """Show that long work goes on."""
        self.ticks += 1

    @contextmanager
    def proving(self, signature: str) -> Iterator[None]:
        self.signature = signature.encode()
        try:
            yield
        finally:
            self.signature = b""

    def may_claim(self) -> bool:
        # Said before it is asked, so that the main process cannot leave in between.
        self.has_claimed = True
        return not self.leaving

    @contextmanager
    def holding(self, lease: Lease) -> Iterator[CurrentWork]:
        self.doing = CurrentWork(lease.range_id, lease.token, NO_SEED)
        try:
            yield self.doing
        finally:
            self.doing = CurrentWork(0, 0, NO_SEED)


def shared_child_states(children: int) -> list[ChildState]:
    memory = mmap.mmap(-1, children * ctypes.sizeof(ChildState))
    return list((ChildState * children).from_buffer(memory))
