"""Importing this loads what most commands need, in the process that `tests.forks` forks them from."""

import gc
from importlib import import_module

from sqlalchemy.orm import configure_mappers

from puzzlefarm.catalog import _entry_points, load_game
from puzzlefarm.engine.compiling import compile_game, is_compiled

for name in (
    "alembic.command",
    "alembic.config",
    "celery.app.amqp",
    "celery.app.control",
    "celery.backends.base",
    "celery.concurrency.prefork",
    "celery.worker.components",
    "celery.worker.consumer",
    "puzzlefarm_cli.output.progress",
    "puzzlefarm_cli.output.summaries",
    "kombu.transport.redis",
    "puzzlefarm_monitoring.doctor",
    "puzzlefarm_monitoring.server",
    "psycopg",
    "puzzlefarm_scheduler.reverify",
    "puzzlefarm_scheduler.service",
    "puzzlefarm_scheduler.submit",
    "puzzlefarm_service.web.app",
    "tests.forks",
    "puzzlefarm_workers.service",
):
    import_module(name)
configure_mappers()
if is_compiled(seiche := load_game("seiche")):
    compile_game(seiche)
# Each command looks for plug-ins on its own path.
_entry_points.cache_clear()
gc.freeze()
