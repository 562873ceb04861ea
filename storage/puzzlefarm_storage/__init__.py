"""The bank: its tables, migrations, queries and transactions."""
