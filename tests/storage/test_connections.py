"""Databases as people have them: behind PgBouncer, over TLS, shared with other programs, or unfit."""

import sqlite3
from urllib.parse import quote

import psycopg
import pytest

from puzzlefarm.errors import BadInput
from puzzlefarm_jobs.scheduling import reclaim_and_load
from puzzlefarm_storage import schema
from puzzlefarm_storage.backups import back_up, restore
from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.faults import ServiceFault
from puzzlefarm_storage.schema import open_bank, schema_differences
from tests.by_hand import HandFarm
from tests.servers import PASSWORD, PgBouncer, PostgreSQL, free_port

LATIN1 = "ENCODING LATIN1 TEMPLATE template0"


def sql(url, statement):
    with psycopg.connect(url) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def fill(url, count=3):
    with open_bank(url, create=True) as bank:
        farm = HandFarm(bank)
        farm.run(count=count)
        return farm.export()


def test_behind_pgbouncer_all_works_and_leaves_nothing_in_the_session(postgresql, tmp_path):
    state = """
        SELECT name FROM pg_settings WHERE source = 'session' AND name != 'application_name'
        UNION SELECT name FROM pg_prepared_statements UNION SELECT name FROM pg_cursors WHERE name != ''
        UNION SELECT mode FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
    """
    with PgBouncer(postgresql.new_role_and_database()) as bouncer:
        made = fill(bouncer.url, count=100)
        with open_bank(bouncer.url) as bank:
            farm = HandFarm(bank)
            farm.add_worker("first")
            assert farm.reverify(everything=True)["checked"] == 100
            back_up(bank, tmp_path / "backup")
        assert sql(bouncer.url, state) == []
    with PgBouncer(postgresql.new_role_and_database()) as bouncer:
        restore(tmp_path / "backup", bouncer.url)
        with open_bank(bouncer.url) as bank:
            assert HandFarm(bank).export() == made


@pytest.mark.parametrize("way", ["role", "url", "variable"])
def test_a_bank_has_its_own_schema_beside_another_programs_tables(postgresql, monkeypatch, way):
    plain = url = postgresql.new_role_and_database()
    sql(url, "CREATE TABLE alembic_version AS SELECT 'theirs' AS version_num; CREATE TABLE jobs ()")
    with pytest.raises(BadInput, match="search_path"):
        open_bank(url, create=True)
    sql(url, "CREATE SCHEMA farm")
    if way == "role":
        sql(url, "ALTER ROLE CURRENT_USER SET search_path = farm, public")
    elif way == "url":
        url += "?options=-csearch_path%3Dfarm,public"
    else:
        monkeypatch.setenv("PGOPTIONS", "-c search_path=farm,public")
    assert len(fill(url)) == 3
    with open_bank(url) as bank:
        assert schema_differences(bank) == []
    assert sql(plain, "SELECT count(*) FROM farm.puzzles") == [(3,)]
    assert sql(plain, "SELECT * FROM public.alembic_version") == [("theirs",)]


def test_a_bank_in_public_is_still_found_behind_an_empty_schema(postgresql):
    url = postgresql.new_database()
    made = fill(url)
    sql(url, "CREATE SCHEMA farm")
    with open_bank(url) as bank:
        assert HandFarm(bank).export() == made


def test_the_schedulers_of_farms_in_two_schemas_do_not_take_turns(postgresql):
    url = postgresql.new_database()
    sql(url, "CREATE SCHEMA a; CREATE SCHEMA b")
    a, b = (open_bank(f"{url}?options=-csearch_path%3D{name}", create=True) for name in "ab")
    with a, b, reclaim_and_load(a) as first, reclaim_and_load(b) as second, reclaim_and_load(a) as third:
        assert (first is None, second is None, third is None) == (False, False, True)


def test_the_operators_own_settings_hold(postgresql, monkeypatch):
    monkeypatch.setenv("PGOPTIONS", "-c lock_timeout=3min -c work_mem=5MB")
    monkeypatch.setenv("PGAPPNAME", "mine")
    with Bank(postgresql.url_of("postgres")) as bank, bank.writing() as session:
        names = "lock_timeout", "work_mem", "application_name"
        shown = [session.connection().exec_driver_sql(f"SHOW {name}").scalar() for name in names]
    assert shown == ["3min", "5MB", "mine"]


@pytest.mark.parametrize(
    "place",
    [
        "127.0.0.1:{closed},127.0.0.1:{port}/postgres?target_session_attrs=read-write",
        "[::1]:{closed},127.0.0.1:{port}/postgres",
        "{socket}:{port}/postgres",
        "{socket}%2Fmissing,{socket}:{port}/postgres",
        "/postgres?host={socket}&port={port}",
        "/postgres?host={socket}%2Fmissing,127.0.0.1&port={port}",
        "/postgres?host=127.0.0.1:{closed}&host=127.0.0.1:{port}",
    ],
)
def test_hosts_and_sockets_are_read_as_libpq_reads_them(postgresql, place):
    place = place.format(closed=free_port(), port=postgresql.port, socket=quote(str(postgresql.folder), ""))
    with Bank(f"postgresql://farm:{PASSWORD}@{place}") as bank, bank.reading() as session:
        assert session.connection().exec_driver_sql("SHOW port").scalar() == str(postgresql.port)
    assert PASSWORD not in bank.name


@pytest.mark.parametrize(
    "rest", ["me:hunter2,x/db", "me:a@hunter2,b@127.0.0.1/db", "me:a@hunter2%@127.0.0.1"]
)
def test_a_malformed_list_of_hosts_is_refused_and_not_quoted(rest):
    with pytest.raises(BadInput) as caught:
        Bank(f"postgresql://{rest}")
    assert "hunter2" not in str(caught.value)


@pytest.mark.slow
def test_tls_verifies_the_server_against_sslrootcert(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    with PostgreSQL(tls=True) as server:
        url = f"{server.new_database()}?sslmode=verify-full"
        with pytest.raises(ServiceFault, match="sslrootcert names"):
            open_bank(url, create=True)
        assert len(fill(f"{url}&sslrootcert={server.certificate}")) == 3


def test_no_bank_is_made_in_a_latin1_database(postgresql, cli):
    url = postgresql.new_database(options=LATIN1)
    with pytest.raises(BadInput, match=r"LATIN1.*createdb"):
        open_bank(url, create=True)
    assert sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == []
    assert "LATIN1" in cli("doctor --db", url, status=1).out


def test_a_bank_that_is_in_latin1_already_works_with_a_warning_and_can_move(postgresql, cli, monkeypatch):
    old, new = postgresql.new_database(options=LATIN1), postgresql.new_database()
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(schema, "_ENCODINGS", ["LATIN1"])
        made = fill(old)
    with open_bank(old) as bank, pytest.raises(BadInput, match="cannot hold a name"):
        HandFarm(bank).add_worker("池")
    assert "LATIN1" in cli("doctor --db", old, status=1).out
    assert "LATIN1" in cli("backup moved.bank --db", old).err
    cli("restore moved.bank --db", new)
    assert cli("export --db", new).lines() == made


def test_an_old_sqlite_is_named_at_once_and_still_backs_up_postgresql(postgresql, cli, monkeypatch, tmp_path):
    url = postgresql.new_database()
    fill(url)
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(BadInput, match=r"3\.35"):
        open_bank(tmp_path / "bank.db", create=True)
    assert list(tmp_path.iterdir()) == []
    assert "3.35" in cli("doctor", status=1).out
    assert cli("backup copy.bank --json --db", url).json()["rows"]["puzzles"] == 3
