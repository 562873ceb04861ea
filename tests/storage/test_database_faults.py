"""Each failure of a real PostgreSQL is reported with its own cause and remedy."""

import secrets

import psycopg
import pytest
from sqlalchemy import text
from sqlalchemy.exc import ProgrammingError

from puzzlefarm_storage.bank import Bank
from puzzlefarm_storage.faults import ServiceFault
from tests.servers import PASSWORD, free_port


def fault_of(url, *statements):
    with pytest.raises(ServiceFault) as caught, Bank(url) as bank, bank.writing() as session:
        session.exec(text("; ".join(statements or ["SELECT 1"])))
    assert PASSWORD not in str(caught.value)
    assert ("Cannot reach" in caught.value.cause) == (caught.value.kind == "database-unreachable")
    return caught.value


def raising(condition):
    return [f"DO $$ BEGIN RAISE {condition}; END $$"]


@pytest.mark.parametrize(
    ("statements", "kind", "remedy"),
    [
        (["SET LOCAL statement_timeout = 10", "SELECT pg_sleep(5)"], "timeout", "statement_timeout"),
        (["SELECT pg_cancel_backend(pg_backend_pid()), pg_sleep(5)"], "timeout", "Someone cancelled"),
        (["SET TRANSACTION READ ONLY", "CREATE TABLE notes ()"], "refuses", "primary server"),
        (["SET LOCAL ROLE pg_monitor", "SELECT * FROM pg_authid"], "refuses", "Grant that right"),
        (["SET LOCAL search_path = nowhere", "CREATE TABLE notes ()"], "refuses", "Create the schema"),
        (["SELECT pg_terminate_backend(pg_backend_pid())"], "unreachable", "Check that it runs"),
        (raising("disk_full"), "full", "Free some space"),
        (raising("out_of_memory"), "full", "more memory"),
        (raising("deadlock_detected"), "locked", "Try again"),
        (raising("data_corrupted"), "refuses", "server's log"),
    ],
)
def test_a_failed_statement_gets_its_own_remedy(postgresql, statements, kind, remedy):
    fault = fault_of(postgresql.url_of("postgres"), *statements)
    assert fault.kind == f"database-{kind}"
    assert remedy in fault.remedy


@pytest.mark.parametrize(
    ("old", "new", "remedy"),
    [
        (PASSWORD, "wrong", "the password"),
        ("/postgres", "/missing", "createdb"),
        ("/postgres", "/postgres?sslmode=require", "sslmode"),
        ("/postgres", "/postgres?options=-cno_such=1", "PGOPTIONS"),
        (
            "/postgres",
            "/postgres?options=-cdefault_transaction_read_only=on&target_session_attrs=read-write",
            "primary",
        ),
    ],
)
def test_a_refused_connection_gets_its_own_remedy(postgresql, old, new, remedy):
    fault = fault_of(postgresql.url_of("postgres").replace(old, new))
    assert fault.kind == "database-refuses"
    assert remedy in fault.remedy


def test_a_connection_limit_is_named(postgresql):
    url, role = postgresql.url_of("postgres"), f"role_{secrets.token_hex(4)}"
    with psycopg.connect(url) as connection:
        connection.execute(f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}' CONNECTION LIMIT 0")
    assert "takes no more connections" in fault_of(url.replace("farm:", f"{role}:")).cause


def test_the_operators_own_lock_timeout_is_reported_as_a_lock(postgresql):
    url = postgresql.new_database()
    with psycopg.connect(url) as holder:
        holder.execute("SELECT pg_advisory_lock(1)")
        fault = fault_of(url, "SET LOCAL lock_timeout = 10", "SELECT pg_advisory_lock(1)")
    assert fault.kind == "database-locked"


def test_a_server_that_is_down_is_unreachable():
    assert fault_of(f"postgresql://farm:{PASSWORD}@127.0.0.1:{free_port()}/db").kind == "database-unreachable"


def test_a_fault_in_our_own_sql_is_not_blamed_on_the_server(postgresql):
    with pytest.raises(ProgrammingError), Bank(postgresql.url_of("postgres")).reading() as session:
        session.exec(text("SELECT nonsense"))
