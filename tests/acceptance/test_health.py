"""Each fault of a real farm shows, in the same words, in `doctor`, `status`, the page and the metrics."""

import html
import os
import re
import shutil
import subprocess

import psycopg
import pytest

from tests.monitoring.scrapes import Scrape
from tests.servers import PASSWORD, PostgreSQL, wait_until
from tests.shell import fetch
from tests.standing import StandingFarm

# This recipe sleeps, and so leaves the cores to other tests while these wait.
ENDLESS_JOB = "sums slow --count 100000000"


class WatchedFarm(StandingFarm):
    def __init__(self, shell, db, broker):
        super().__init__(shell, db, broker)
        self.port = shell.monitor(db)

    def start(self, job=ENDLESS_JOB):
        self.processes = [self.scheduler(), self.worker("a")]
        self.wait_for_workers(a="working")
        if job:
            self.wait_for_progress(self.submit(job))

    def exported(self):
        def scrape():
            status, text = fetch(self.port, "/metrics")
            return status == 200 and text

        return Scrape(wait_until(scrape)).by("kind", "finding")

    def shows(self, kind):
        """The cause of the finding of this kind, once every view has it."""

        def agreed():
            if kind not in self.exported():
                return None
            page = fetch(self.port, "/")[1]
            on_page = re.search(rf'data-kind="{kind}">(.*?) <span', page)
            doctor = self.shell.run("doctor --json", status=None)
            status = self.shell.run("status --json").json()
            finding = next((one for one in status["findings"] if one["kind"] == kind), None)
            if not (on_page and finding in doctor.json()["findings"]):
                return None
            assert doctor.status or finding["severity"] == "info"
            assert "All is well" not in page
            assert PASSWORD not in page + doctor.out
            words = html.unescape(re.sub("</?code>", "`", on_page[1]))
            return words == finding["cause"] and words in self.shell.run("status").out and words

        return wait_until(agreed, pause=0.3)

    def recovers(self):
        wait_until(lambda: self.exported().keys() <= {"running-dry"}, pause=0.3)
        self.wait_for_progress(1)


@pytest.fixture
def watched(shell, postgresql, redis):
    return WatchedFarm(shell, postgresql.new_database(), redis.url)


def test_a_stopped_redis_shows_and_the_job_promises_no_time(watched, redis):
    watched.start()
    redis.stop()
    assert "Cannot reach the broker" in watched.shows("broker-unreachable")
    watched.wait(lambda status: "Cannot reach the broker" in (status["jobs"][0]["reason"] or ""))
    assert " left" not in fetch(watched.port, "/")[1].partition('id="jobs"')[2].partition("</section>")[0]
    redis.start()
    watched.recovers()


def test_a_worker_on_another_redis_database_is_unreachable(watched, redis):
    watched.scheduler()
    watched.worker("a", PUZZLEFARM_BROKER=redis.url.removesuffix("0") + "1")
    job = watched.submit(ENDLESS_JOB)
    assert re.search(r"listens on \S+/1, and they are sent to \S+/0", watched.shows("worker-unreachable"))
    assert watched.status()["workers"][0]["state"] == "unreachable"
    assert "do not reach a" in watched.report(job)["reason"]


def test_a_key_that_the_acl_denies_to_a_worker_shows(watched, redis):
    def allow(*keys):
        redis.client().execute_command("ACL SETUSER limited on +@all resetkeys", f">{PASSWORD}", *keys)

    allow("~other*")
    watched.scheduler()
    watched.worker("a", PUZZLEFARM_BROKER=redis.url.replace("//:", "//limited:"))
    job = watched.submit(ENDLESS_JOB)
    assert "reported by a" in watched.shows("broker-refuses")
    assert "refuses a command" in watched.report(job)["reason"]
    allow("~puzzlefarm.*", "~_kombu.*", "~unacked*")
    watched.recovers()


def test_a_redis_at_its_maxmemory_shows(watched, redis):
    watched.start()
    redis.client().config_set("maxmemory", 1)
    assert "maxmemory" in watched.shows("broker-full")
    redis.client().config_set("maxmemory", 0)
    watched.recovers()


def test_a_farm_whose_processes_were_killed_is_not_well_even_with_no_job(watched):
    watched.start(job=None)
    wait_until(lambda: not watched.exported())
    for process in watched.processes:
        process.kill()
    # The farm is known from its bank, so the commands need not be given its broker.
    del watched.shell.env["PUZZLEFARM_BROKER"]
    assert watched.shows("no-scheduler") == "No scheduler is running."
    assert watched.shows("no-workers") == "No worker is taking work."


def test_waiting_paused_and_exhausted_jobs_show(watched, shell):
    watched.start()
    small = watched.submit("sums slow --seeds 900000000:900000010")
    assert "waits for job 1" in watched.shows("job-waiting")
    assert "waits for job 1" in watched.report(small)["reason"]
    shell.run("pause 1")
    assert watched.shows("job-paused") == "Job 1, sums slow: It is paused."
    watched.submit("sums few --count 99 --max-seeds 500")
    assert watched.shows("job-exhausted").startswith("Job 3, sums few: It ended exhausted.")


def test_quarantined_stock_shows(watched, shell):
    watched.start("sums plenty --count 200")
    watched.finish(1)
    (shell.folder / "puzzlefarm.toml").write_text("[rules.sums]\nmax_total = 1500000\n")
    shell.run("reverify sums", status=1)
    assert re.fullmatch(r"sums plenty has \d+ puzzles in quarantine\.", watched.shows("newly-quarantined"))


def test_a_statement_timeout_is_named(watched, postgresql):
    watched.start()
    with psycopg.connect(watched.shell.env["PUZZLEFARM_DB"], autocommit=True) as connection:
        # The trigger stands in for an insert that has become slow.
        connection.execute(
            f"ALTER DATABASE {connection.info.dbname} SET statement_timeout = '1s';"
            "CREATE FUNCTION slow() RETURNS trigger AS 'BEGIN PERFORM pg_sleep(2); RETURN NULL; END'"
            " LANGUAGE plpgsql;"
            "CREATE TRIGGER slow AFTER INSERT ON puzzles EXECUTE FUNCTION slow();"
        )
        connection.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        assert "statement timeout" in watched.shows("database-timeout").replace("_", " ")
        connection.execute("SET statement_timeout = 0")
        connection.execute("DROP TRIGGER slow ON puzzles")
    watched.recovers()


def test_a_full_disk_is_named(shell, redis):
    with PostgreSQL() as server:
        small = server.folder / "small"
        small.mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", "size=16m,mode=700", "tmpfs", small]
        if os.geteuid() or subprocess.run(mount).returncode:
            pytest.skip("a small disk needs the right to mount one")
        try:
            shutil.chown(small, server.user)
            with psycopg.connect(server.url_of("postgres"), autocommit=True) as connection:
                connection.execute(f"CREATE TABLESPACE small LOCATION '{small}'")
            watched = WatchedFarm(shell, server.new_database(options="TABLESPACE small"), redis.url)
            watched.start()
            (small / "ballast").write_bytes(bytes(shutil.disk_usage(small).free - 200_000))
            assert "disk" in watched.shows("database-full")
            subprocess.run(["mount", "-o", "remount,size=500m", small], check=True)
            watched.recovers()
        finally:
            subprocess.run(["umount", "--lazy", small], check=True)


def test_another_programs_celery_variables_are_ignored(shell):
    foreign = {"CELERY_BROKER_WRITE_URL": "redis://127.0.0.1:1/0", "CELERY_CONFIG_MODULE": "no_such_module"}
    foreign |= {"CELERY_BROKER_READ_URL": "amqp://127.0.0.1:1", "CELERY_RESULT_BACKEND": "nothing://"}
    assert shell.run("run sums plenty --count 10 --json", **foreign).json()["state"] == "done"


@pytest.mark.parametrize("url", ["amqp://guest:s3cret@127.0.0.1//", "sqs://", "redis+socket:///tmp/r.sock"])
def test_another_kind_of_broker_is_refused_as_such(cli, url):
    refusal = cli("worker --broker", url, status=2).err
    assert "Only Redis" in refusal
    assert "s3cret" not in refusal
