"""Lets all of a process's banks share their compiled SQL, since most tests open a bank for a moment only."""

from sqlalchemy import Engine, event


class _SharedCache(dict):
    """SQLAlchemy's keys begin with the dialect, of which each engine has its own. Here its name stands in."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


def share_compiled_statements():
    cache = _SharedCache()
    event.listen(Engine, "engine_connect", lambda new: new.execution_options(compiled_cache=cache))
