"""The worker: a Celery pool whose child processes generate, audit and re-verify ranges."""
