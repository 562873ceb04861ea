"""Records which seeds of each signature have been counted, as spans."""

from sqlmodel import Session, col, select

from puzzlefarm_storage.tables import DoneSeeds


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


def mark_done(session: Session, signature: str, first: int, last: int) -> None:
    """Add a span, merging it with its neighbours. Raise `RuntimeError` if a seed is done already."""
    touching = select(DoneSeeds).where(
        DoneSeeds.signature == signature, DoneSeeds.last >= first - 1, col(DoneSeeds.first) - 1 <= last
    )
    spans = session.exec(touching.order_by(col(DoneSeeds.first))).all()
    if any(span.first <= last and span.last >= first for span in spans):
        raise RuntimeError(f"Some of the seeds {first} to {last} would be counted twice.")
    if spans and spans[0].first < first:
        joined, *absorbed = spans
    else:
        joined, absorbed = DoneSeeds(signature=signature, first=first, last=last), list(spans)
        session.add(joined)
    joined.last = absorbed[-1].last if absorbed else last
    for span in absorbed:
        session.delete(span)
