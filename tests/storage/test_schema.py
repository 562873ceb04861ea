import re
import sqlite3

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import event, text

from puzzlefarm import generate
from puzzlefarm.errors import BadInput, Unreachable
from puzzlefarm_storage.bank import Bank, NoBank
from puzzlefarm_storage.queries.gallery import Cursor, GallerySelection, gallery_page
from puzzlefarm_storage.queries.tallies import read_totals
from puzzlefarm_storage.schema import REVISIONS, alembic_config, open_bank, revision_of
from puzzlefarm_storage.tables import BankModel
from tests.by_hand import HandFarm
from tests.servers import free_port


def test_the_migrations_build_exactly_the_tables(bank):
    with bank.reading() as session:
        connection = session.connection()
        assert compare_metadata(MigrationContext.configure(connection), BankModel.metadata) == []
        assert ScriptDirectory.from_config(alembic_config(connection)).get_current_head() == REVISIONS[-1]


def test_reading_creates_no_bank(db):
    with pytest.raises(NoBank):
        open_bank(db)
    assert revision_of(Bank(db)) is None


def test_a_bank_from_a_newer_release_is_refused(bank, db):
    with bank.writing() as session:
        session.exec(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(BadInput, match="newer release"):
        open_bank(db, create=True)


def test_a_database_with_other_tables_is_refused(db):
    with Bank(db).writing() as session:
        session.exec(text("CREATE TABLE alembic_version (version_num TEXT)"))
    with pytest.raises(BadInput, match="not a Puzzlefarm bank"):
        open_bank(db, create=True)


@pytest.mark.parametrize("kind", ["text", "database"])
def test_a_file_that_is_not_a_bank_is_left_as_it_was(tmp_path, kind):
    file = tmp_path / "notes"
    if kind == "text":
        file.write_text("Dear diary\n" * 100)
    else:
        sqlite3.connect(file).executescript("CREATE TABLE notes (text)").connection.close()
    before = file.read_bytes()
    with pytest.raises(BadInput, match="not a Puzzlefarm bank"):
        open_bank(f"sqlite:///{file}", create=True)
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (before, [file])


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(Unreachable, match="folder exists"):
        open_bank(f"sqlite:///{tmp_path}/missing/bank.db", create=True)


@pytest.mark.parametrize(
    "url", ["postgresql://me:hunter2@127.0.0.1:{}/db", "postgresql://me:a@hunter2@127.0.0.1:{}/db"]
)
def test_a_server_that_is_down_is_named_without_its_password(url):
    with pytest.raises((Unreachable, BadInput)) as caught:
        open_bank(url.format(free_port()))
    assert "hunter2" not in str(caught.value)


@pytest.mark.slow
def test_sqlite_reads_every_page_of_puzzles_in_an_indexs_order(tmp_path):
    """A page that has to be sorted costs as much as the whole bank."""
    pages = {}
    with open_bank(tmp_path / "bank.db", create=True) as bank:

        @event.listens_for(bank.engine, "before_cursor_execute")
        def explain(connection, cursor, statement, values, *_):
            if (
                statement.startswith("SELECT")
                and "ORDER BY puzzles." in statement
                and "puzzles.id =" not in statement
            ):
                pages[statement] = str(cursor.execute(f"EXPLAIN QUERY PLAN {statement}", values).fetchall())

        farm = HandFarm(bank)
        farm.run("seiche", "four-fish", count=30)
        farm.reverify("seiche", max_rings=7)
        for filters in ({}, {"game": "seiche"}, {"game": "seiche", "recipe": "four-fish"}):
            farm.export(**filters)
        for selection in (
            GallerySelection(),
            GallerySelection(order="hardest", min_score=1, beyond=Cursor(50, 9)),
        ):
            gallery_page(bank, farm.settings, read_totals(bank).tallies, selection)
    assert len(pages) >= 10
    assert {statement: plan for statement, plan in pages.items() if "TEMP B-TREE" in plan} == {}


@pytest.mark.slow
def test_sqlite_takes_steps_in_proportion_to_the_bank_to_fill_reverify_and_export_it(tmp_path):
    def steps_for(count):
        steps = []
        with open_bank(tmp_path / f"{count}.db", create=True) as bank:
            bank.engine.dispose()
            event.listen(
                bank.engine, "connect", lambda new, _: new.set_progress_handler(lambda: steps.append(1), 100)
            )
            farm = HandFarm(bank, range_seeds=50, ranges_per_core=10)
            farm.run(count=count)
            farm.reverify(score_base=7)
            farm.export()
        return len(steps)

    assert steps_for(4000) < 9 * steps_for(500)


def test_postgresql_sorts_no_page_even_before_it_has_analysed_the_puzzles(postgresql):
    plans = []
    with open_bank(postgresql.new_database(), create=True) as bank:
        farm = HandFarm(bank, range_seeds=2000)
        farm.sql("ALTER TABLE puzzles SET (autovacuum_enabled = false)")
        farm.run(count=2000)

        @event.listens_for(bank.engine, "before_cursor_execute")
        def explain(connection, cursor, statement, values, *_):
            if re.search(r"ORDER BY (puzzles|rechecks)\.number", statement):
                plans.append(str(cursor.execute(f"EXPLAIN {statement}", values).fetchall()))

        farm.reverify(score_base=7)
        farm.export(game="sums")
    assert len(plans) >= 5
    # A query for an empty list of puzzles reads no row, so it has none to sort.
    assert [plan for plan in plans if "Sort" in plan and "One-Time Filter: false" not in plan] == []


def test_a_database_that_was_created_with_no_encoding_keeps_any_name(postgresql):
    with open_bank(
        postgresql.new_database(options="ENCODING SQL_ASCII TEMPLATE template0"), create=True
    ) as bank:
        farm = HandFarm(bank, recipes={"sums": {"größe": {"top": 99, "note": "池"}}})
        farm.run(recipe="größe", count=3)
        assert farm.export() == [
            generate("sums", "größe", seed, settings=farm.settings).to_dict() for seed in range(3)
        ]
