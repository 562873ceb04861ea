"""How messages reach a worker: Celery over Redis, or in memory."""
