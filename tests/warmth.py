"""Importing this loads what most commands need, in the process that `tests.forks` forks them from."""

import gc
from importlib import import_module

from sqlalchemy.orm import configure_mappers

from puzzlefarm.catalog import _entry_points, load_game
from puzzlefarm.compiling import compile_game, is_compiled

for name in (
    "alembic.command",
    "alembic.config",
    "celery.app.amqp",
    "celery.app.control",
    "celery.backends.base",
    "celery.concurrency.prefork",
    "celery.worker.components",
    "celery.worker.consumer",
    "cli.progress",
    "cli.summaries",
    "kombu.transport.redis",
    "monitoring.doctor",
    "monitoring.server",
    "psycopg",
    "scheduler.reverifying",
    "scheduler.standing",
    "scheduler.submitting",
    "tests.forks",
    "workers.standing",
):
    import_module(name)
configure_mappers()
if is_compiled(seiche := load_game("seiche")):
    compile_game(seiche)
# Each command looks for plug-ins on its own path.
_entry_points.cache_clear()
gc.freeze()
