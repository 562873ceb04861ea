"""Health findings: the form in which `doctor`, `status`, the page and the alerts report a problem."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from puzzlefarm.models import Json

Severity = Literal["critical", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("critical", "warning", "info")

KINDS: dict[str, tuple[str, Severity]] = {
    "database-unreachable": ("database", "critical"),
    "database-full": ("database", "critical"),
    "database-timeout": ("database", "critical"),
    "database-refuses": ("database", "critical"),
    "database-locked": ("database", "warning"),
    "database-unusable": ("database", "critical"),
    "schema-differs": ("schema", "critical"),
    "broker-unreachable": ("broker", "critical"),
    "broker-full": ("broker", "critical"),
    "broker-refuses": ("broker", "critical"),
    "no-scheduler": ("scheduler", "critical"),
    "no-workers": ("workers", "critical"),
    "worker-unreachable": ("workers", "critical"),
    "worker-mismatched": ("workers", "warning"),
    "worker-blocked": ("workers", "info"),
    "audit-disagreement": ("workers", "critical"),
    "job-unservable": ("jobs", "critical"),
    "job-stalled": ("jobs", "critical"),
    "job-waiting": ("jobs", "info"),
    "job-paused": ("jobs", "warning"),
    "job-exhausted": ("jobs", "warning"),
    "job-failed": ("jobs", "warning"),
    "running-dry": ("jobs", "warning"),
    "yield-low": ("games", "warning"),
    "failed-checks": ("games", "warning"),
    "seeds-crashed": ("games", "warning"),
    "newly-quarantined": ("games", "warning"),
    "quarantined-stock": ("games", "info"),
    "reverification-held": ("games", "critical"),
    "reverification-failed": ("games", "warning"),
    "reverification-unservable": ("games", "critical"),
    "reverification-overdue": ("games", "warning"),
    "rules-differ": ("games", "warning"),
    "game-broken": ("games", "critical"),
    "dailies-running-low": ("collections", "warning"),
    "dailies-running-out": ("collections", "critical"),
    "dailies-incomplete": ("collections", "warning"),
    "top-up-failing": ("collections", "warning"),
    "frozen-unsound": ("collections", "critical"),
    "collection-needs-repair": ("collections", "warning"),
    "cache-unwritable": ("cache", "warning"),
    "cache-damaged": ("cache", "warning"),
}
"""The part of the farm and the severity of each kind of finding. docs/alerts.md describes them."""


@dataclass(frozen=True)
class HealthFinding:
    """One thing that is wrong, or that an operator should know.

    The cause and the remedy become labels of a metric, so they hold no figure that changes by the second.
    """

    kind: str
    cause: str
    remedy: str
    subject: str = ""
    """The job, worker or recipe that the finding is about. It is empty for the whole farm."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Further labels for routing its alert, such as `game` and `recipe`."""

    @classmethod
    def from_message(
        cls, kind: str, message: object, subject: str = "", labels: Mapping[str, str] | None = None
    ) -> "HealthFinding":
        """Build a finding from a message. If that has several sentences, the last one is the remedy."""
        cause, stop, remedy = str(message).rpartition(". ")
        return cls(kind, f"{cause}." if stop else remedy, remedy if stop else "", subject, labels or {})

    @property
    def part(self) -> str:
        return KINDS[self.kind][0]

    @property
    def severity(self) -> Severity:
        return KINDS[self.kind][1]

    @property
    def message(self) -> str:
        return f"{self.cause} {self.remedy}".rstrip()

    def to_dict(self) -> Json:
        keys = ("kind", "severity", "part", "subject", "cause", "remedy")
        return {key: getattr(self, key) for key in keys}
