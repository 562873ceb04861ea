"""The report of a repair, a veto, a replacement or a freeze, which the command and the page both show."""

from dataclasses import dataclass, field

from puzzlefarm.models import Json
from puzzlefarm_storage.queries.collections import record_in, use_of
from puzzlefarm_storage.tables import Slot


@dataclass(frozen=True)
class Replacement:
    """A slot that was replaced, its successor, and the reasons."""

    old: Slot
    new: Slot
    problems: list[str]

    @property
    def loses_a_lesson(self) -> bool:
        old, new = (record_in(slot).extras.get("lesson") for slot in (self.old, self.new))
        return old not in (None, new)

    def to_dict(self) -> Json:
        return use_of(self.old) | {"problems": self.problems, "old": self.old.id, "new": self.new.id}


@dataclass
class EditReport:
    """What an edit did, or in a dry run would do. Its sentences are worded to suit both."""

    replaced: list[Replacement] = field(default_factory=list)
    left: list[Slot] = field(default_factory=list)
    """The faulty slots of past dates, which stay withdrawn."""
    notes: list[str] = field(default_factory=list)
    """What else changes."""
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def add(self, other: "EditReport") -> None:
        self.replaced += other.replaced
        self.left += other.left
        self.notes += other.notes
        self.warnings += other.warnings
        self.failures += other.failures

    def to_dict(self) -> Json:
        return {
            "replaced": [one.to_dict() for one in self.replaced],
            "withdrawn": [use_of(slot) | {"id": slot.id} for slot in self.left],
            "notes": self.notes,
            "warnings": self.warnings,
            "failures": self.failures,
        }
