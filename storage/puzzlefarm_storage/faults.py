"""The error for a database or a broker that cannot be used, in the form that health findings need."""

from typing import Literal

from puzzlefarm.errors import Unreachable

FaultKind = Literal[
    "database-unreachable",
    "database-full",
    "database-timeout",
    "database-locked",
    "database-refuses",
    "broker-unreachable",
    "broker-full",
    "broker-refuses",
]


class ServiceFault(Unreachable):
    """A fault of the database or the broker. Its message is the cause and then the remedy."""

    def __init__(self, kind: FaultKind, cause: str, remedy: str) -> None:
        super().__init__(kind, cause, remedy)
        self.kind, self.cause, self.remedy = kind, cause, remedy

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"
