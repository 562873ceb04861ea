"""The whole product as the Dockerfile installs it: outside the checkout, and with no development packages.

A package or a file that only the checkout has goes unnoticed by every other test. So each feature that needs
one gets a step here: write a function that takes the running services, and add it to `STEPS`. They are one
test so that the image is built and the farm started only once. It needs the package index.
"""

import subprocess

import pytest

from tests.compose import Services
from tests.image import build_image, call
from tests.servers import PostgreSQL, program, wait_until
from tests.shell import fetch
from tests.web import READ, Caller


def doctor_finds_no_fault(services):
    assert services.run("doctor --json").json()["ok"]


def two_workers_finish_a_job_through_redis(services):
    job = services.run("submit seiche six-fish --count 5000 --wait --json").json()
    assert (job["state"], job["live"]) == ("done", 5000)


def a_search_finds_rare_puzzles(services):
    job = services.run("submit sudoku hard --where x-wing>=1 --count 3 --wait --json").json()
    assert (job["state"], job["live"]) == ("done", 3)


def run_works_through_redis(services):
    broker = services.environment("worker")["PUZZLEFARM_BROKER"]
    job = services.run(
        "run seiche five-fish --count 100 --json --db sqlite:///own.db --broker", broker
    ).json()
    assert (job["state"], job["live"]) == ("done", 100)


def the_page_shows_the_job(services):
    for path, text in {"/": "six-fish", "/metrics": 'recipe="six-fish"', "/static/page.css": "body"}.items():
        reply = Caller(services.page_port, READ).get(path)
        assert (reply.status, text in reply.body.decode()) == (200, True), path
    assert [fetch(services.page_port, path)[0] for path in ("/", "/metrics")] == [401, 200]


def a_calendar_becomes_a_pack_and_a_book(services):
    services.run("daily seiche six-fish --name dailies --from 2099-01-01 --days 3")
    services.run("pack dailies --steps --out dailies.json")
    services.run("book dailies --out dailies.pdf")
    assert "2099-01-03" in (services.folder / "dailies.json").read_text()
    assert "2099" in call(program("pdftotext"), services.folder / "dailies.pdf", "-")


def the_service_gives_a_date_its_hint_and_stock(services):
    reader = Caller(services.serve_port, READ)
    (pond,) = reader.get("/v1/calendars/dailies/2099-01-02").json()["puzzles"]
    assert reader.post(f"/v1/puzzles/{pond['id']}/check", {"position": pond["solution"]}).json()["solved"]
    assert len(reader.get("/v1/puzzles?game=sudoku&where=x-wing>=1").json()["puzzles"]) == 3
    assert reader.using(None).get(f"/v1/puzzles/{pond['id']}").status == 404


STEPS = (
    doctor_finds_no_fault,
    two_workers_finish_a_job_through_redis,
    a_search_finds_rare_puzzles,
    run_works_through_redis,
    the_page_shows_the_job,
    a_calendar_becomes_a_pack_and_a_book,
    the_service_gives_a_date_its_hint_and_stock,
)


@pytest.fixture
def image(tmp_path):
    with build_image(tmp_path) as shell:
        yield shell
    for started in shell.started:
        print(f"--- {started.process.args[1:]}\n{started.err}")


@pytest.fixture
def services(image, redis):
    """A scheduler, two workers, the monitor and the service, once their health checks pass."""
    with PostgreSQL() as postgresql:
        postgresql.new_database("farm")
        services = Services(image, postgresql, redis)
        assert sorted(services.names) == ["monitor", "scheduler", "service", "worker"]
        assert not any(map(services.is_healthy, services.names))
        started = [services.start(name) for name in [*services.names, "worker"]]

        def wait_for(condition):
            wait_until(lambda: any(one.process.poll() is not None for one in started) or condition())
            assert not [one.err for one in started if one.process.poll() is not None]

        # A health check costs as much to start as a service does, so wait for the services to log first.
        wait_for(lambda: all(one.err for one in started))
        for name in services.names:
            wait_for(lambda name=name: services.is_healthy(name))
        wait_for(lambda: len(services.run("status --json").json()["workers"]) == 2)
        yield services


# With a cold kernel cache, the Dockerfile compiles every game.
@pytest.mark.timeout(900)
def test_the_product_works_as_the_dockerfile_installs_it(image, services):
    no_pytest = subprocess.run(
        ["python", "-c", "import pytest"], env=image.env, capture_output=True, text=True
    )
    assert "No module named 'pytest'" in no_pytest.stderr
    for step in STEPS:
        step(services)
