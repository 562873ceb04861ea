"""Alembic's entry: runs inside the transaction that `puzzlefarm_storage.schema` holds."""

from alembic import context

from puzzlefarm_storage.tables import BankModel

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=BankModel.metadata,
    transactional_ddl=True,
)
context.run_migrations()
