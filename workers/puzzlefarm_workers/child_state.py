"""Shared memory through which a worker's main process sees what each of its children is doing.

A child writes down each seed before it starts on it. If the child then dies or hangs, the supervisor knows
exactly which seed to blame.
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
    """The lease that a child holds, and the seed that it is working on.

    A `range_id` of 0 means no lease. In a re-verification, `seed` is the number of a puzzle or a slot.
    """

    _fields_ = (
        ("range_id", ctypes.c_int64),
        ("token", ctypes.c_int64),
        ("seed", ctypes.c_int64),
    )
    range_id: int
    token: int
    seed: int

    def set_seed(self, seed: int) -> None:
        self.seed = seed

    @property
    def lease(self) -> Lease | None:
        return Lease(self.range_id, self.token) if self.range_id else None

    @property
    def culprit(self) -> int | None:
        """The seed to blame if the child dies now."""
        return None if self.seed == NO_SEED else self.seed


class ChildState(ctypes.Structure):
    """The state of one child. When a child dies, its replacement takes over the same memory."""

    _fields_ = (
        ("pid", ctypes.c_int64),
        ("busy", ctypes.c_bool),
        ("awaits_database", ctypes.c_bool),
        ("has_claimed", ctypes.c_bool),
        ("leaving", ctypes.c_bool),
        ("ticks", ctypes.c_int64),
        ("tasks_done", ctypes.c_int64),
        ("tries", ctypes.c_int64),
        ("current", CurrentWork),
        ("abandoned", CurrentWork),
        ("signature", ctypes.c_char * 64),
        ("abandoned_signature", ctypes.c_char * 64),
        ("disk_fault", ctypes.c_char * 1000),
        ("fault", ctypes.c_char * 8000),
    )
    pid: int
    busy: bool
    awaits_database: bool
    has_claimed: bool
    """Whether the running task has got as far as trying to claim a range."""
    leaving: bool
    """The main process sets this to stop the child from claiming more ranges."""
    ticks: int
    tasks_done: int
    tries: int
    current: CurrentWork
    abandoned: CurrentWork
    """The work that the previous child died in. The supervisor clears it once it has released the range."""
    signature: bytes
    """The signature that the child is trying to reproduce, if any."""
    abandoned_signature: bytes
    """The signature that the previous child was trying to reproduce when it died."""
    disk_fault: bytes
    """The message of a `DiskFault`, which the main process raises again."""
    fault: bytes
    """A `ServiceFault` as JSON, kept until the main process takes it."""

    def report_fault(self, error: Unreachable) -> None:
        """Pass a `ServiceFault` to the main process, unless an earlier one is still waiting."""
        if isinstance(error, ServiceFault) and not self.fault:
            self.fault = json.dumps([error.kind, error.cause[:800], error.remedy[:400]]).encode()[:7999]

    def take_fault(self) -> ServiceFault | None:
        """Return the fault that the child reported, if any, and clear it."""
        try:
            fault = ServiceFault(*json.loads(self.fault))
        except ValueError:
            # There is no fault, or the child is halfway through writing one.
            return None
        self.fault = b""
        return fault

    def take_over(self) -> None:
        """Make this the calling child's state, and keep what the previous child left unfinished."""
        if self.current.range_id:
            self.abandoned = self.current
        if self.signature:
            self.abandoned_signature = self.signature
        self.current, self.signature = CurrentWork(0, 0, NO_SEED), b""
        self.fault, self.busy, self.pid = b"", False, os.getpid()
        self.awaits_database = False

    @contextmanager
    def running_task(self) -> Iterator[None]:
        """Show the child as busy during the block. Only a busy child can count as hung."""
        self.tick()
        self.busy, self.has_claimed = True, False
        try:
            yield
        finally:
            self.busy = False
            self.tasks_done += 1

    def tick(self) -> None:
        """Show progress during long work, so that the supervisor does not take the child for hung."""
        self.ticks += 1

    @contextmanager
    def proving(self, signature: str) -> Iterator[None]:
        """Record the signature during the block, in case the child dies trying to reproduce it."""
        self.signature = signature.encode()
        try:
            yield
        finally:
            self.signature = b""

    def may_claim(self) -> bool:
        """Announce that the child is about to claim a range. Return False if the worker is leaving."""
        # The main process sets `leaving` and then reads `has_claimed`. With the opposite order here,
        # it cannot exit between this check and the claim.
        self.has_claimed = True
        return not self.leaving

    @contextmanager
    def holding(self, lease: Lease) -> Iterator[CurrentWork]:
        """Record the lease during the block, so that the supervisor renews it."""
        self.current = CurrentWork(lease.range_id, lease.token, NO_SEED)
        try:
            yield self.current
        finally:
            self.current = CurrentWork(0, 0, NO_SEED)


def shared_child_states(children: int) -> list[ChildState]:
    """Allocate a state for each child, in memory that stays shared after a fork."""
    memory = mmap.mmap(-1, children * ctypes.sizeof(ChildState))
    return list((ChildState * children).from_buffer(memory))
