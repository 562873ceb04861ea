from types import SimpleNamespace

import pytest


@pytest.fixture
def clock(monkeypatch):
    """Replace the time that the supervisor and the retry code see. A test moves `clock.now` itself."""
    clock = SimpleNamespace(now=1000.0)
    clock.monotonic = lambda: clock.now
    for module in ("retry", "supervisor"):
        monkeypatch.setattr(f"puzzlefarm_workers.{module}.time", clock)
    return clock
