"""Records which seeds of each signature have been counted, as spans."""

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from puzzlefarm_storage.tables import BankModel, DoneSeeds


def undone(session: Session, signature: str, first: int, last: int) -> list[range]:
    """Return the spans of seeds from `first` to `last` that are not done, lowest first."""
    spans = (
        select(DoneSeeds.first, DoneSeeds.last)
        .where(DoneSeeds.signature == signature, DoneSeeds.last >= first, DoneSeeds.first <= last)
        .order_by(col(DoneSeeds.first))
    )
    gaps = []
    for done_first, done_last in session.exec(spans):
        gaps.append(range(first, done_first))
        first = done_last + 1
    return [gap for gap in [*gaps, range(first, last + 1)] if gap]


_spans = BankModel.metadata.tables["done_seeds"]
_OF_SIGNATURE = _spans.c.signature == bindparam("of")
_TOUCHING = (
    _spans.select()
    .where(_OF_SIGNATURE, _spans.c.last >= bindparam("before"), _spans.c.first - 1 <= bindparam("stop"))
    .order_by(_spans.c.first)
)
_THIS = _OF_SIGNATURE & (_spans.c.first == bindparam("start"))
_EXTEND, _DELETE = _spans.update().where(_THIS), _spans.delete().where(_THIS)


def mark_done(session: Session, signature: str, first: int, last: int) -> None:
    """Add a span, merging it with its neighbours. Raise `RuntimeError` if a seed is done already."""
    connection = session.connection()
    spans = list(connection.execute(_TOUCHING, {"of": signature, "before": first - 1, "stop": last}))
    if any(span.first <= last and span.last >= first for span in spans):
        raise RuntimeError(f"Some of the seeds {first} to {last} would be counted twice.")
    if spans and spans[-1].first > last:
        after = spans.pop()
        last = after.last
        connection.execute(_DELETE, {"of": signature, "start": after.first})
    if spans:
        connection.execute(_EXTEND, {"of": signature, "start": spans[0].first, "last": last})
    else:
        connection.execute(_spans.insert(), {"signature": signature, "first": first, "last": last})
