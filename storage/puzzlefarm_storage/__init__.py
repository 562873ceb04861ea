"""The bank's storage: tables, migrations, plain queries and backups. Policy is in `puzzlefarm_jobs`."""
