"""Stores each recipe's curve of puzzles banked against puzzles made, which forecasts are fitted to.

A curve describes one signature and one epoch of the game. When either changes, the curve no longer predicts
how many puzzles are left, so it starts again.
"""

import json
from dataclasses import replace
from typing import NamedTuple

from puzzlefarm.engine.forecasts import Curve, Forecast, forecast_from
from puzzlefarm_storage.queries.fates import BANKED
from puzzlefarm_storage.tables import Tally


class _Basis(NamedTuple):
    """What `Tally.curve_basis` holds, as JSON."""

    epoch: int = 0
    signature: str | None = None
    dry_share: float | None = None
    """The threshold at which a job found the recipe dry, if one has."""


def _basis_of(tally: Tally) -> _Basis:
    """Return a curve's basis. Format 0003 stored none, so its curves count as those of epoch 0."""
    return _Basis(**json.loads(tally.curve_basis or "{}"))


def _store(tally: Tally, basis: _Basis) -> None:
    tally.curve_basis = json.dumps(basis._asdict())


def drop_curve(tally: Tally) -> None:
    tally.curve, tally.curve_basis = [], None


def drop_stale_curve(tally: Tally, epoch: int, signature: str | None = None) -> None:
    """Drop the curve if it is for another epoch, or for another signature when one is given."""
    basis = _basis_of(tally)
    if basis.epoch != epoch or (signature and basis.signature not in (None, signature)):
        drop_curve(tally)


def curve_of(tally: Tally) -> Curve:
    return [[0, 0], *tally.curve]


def forecast_of(tally: Tally) -> Forecast | None:
    """Return the recipe's forecast, if it has one. Drop a stale curve first, as `read_totals` does."""
    forecast, dry_share = forecast_from(curve_of(tally)), _basis_of(tally).dry_share
    if dry_share is None:
        return forecast
    # A job saw the share of new puzzles fall below the threshold. The fitted curve lags behind that.
    forecast = forecast or Forecast(dry_share, 1)
    return replace(forecast, share=min(forecast.share, dry_share))


def curve_matches(tally: Tally, signature: str) -> bool:
    """Return whether the curve is for this signature. A job may be waiting behind one with another."""
    return _basis_of(tally).signature in (None, signature)


class CurveKeeper:
    """Extends a curve. Points fall at fixed counts of puzzles made, so the curve is the same on any farm."""

    def __init__(self, tally: Tally) -> None:
        *self._milestones, (self._made, self._accepted) = tally.curve or [[0, 0]]

    def count(self, fates: str) -> None:
        """Count some sound puzzles, given the fate of each."""
        while fates:
            last = self._milestones[-1][0] if self._milestones else 0
            room = last + max(10, last // 10) - self._made
            if room <= 0:
                self._milestones.append([self._made, self._accepted])
                continue
            counted, fates = fates[:room], fates[room:]
            self._made += len(counted)
            self._accepted += counted.count(BANKED)

    @property
    def points(self) -> list[list[int]]:
        return [*self._milestones, [self._made, self._accepted]]


def save_curve(tally: Tally, points: list[list[int]], epoch: int, signature: str) -> None:
    tally.curve = points
    _store(tally, _basis_of(tally)._replace(epoch=epoch, signature=signature))


def mark_dry(tally: Tally, dry_share: float) -> None:
    """Record that a job found the share of new puzzles to be below `dry_share`.

    Admission can only lower that share, so this holds until the curve is dropped.
    """
    basis = _basis_of(tally)
    _store(tally, basis._replace(dry_share=min(dry_share, basis.dry_share or dry_share)))
