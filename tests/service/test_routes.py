"""What the routes give and refuse, on one bank that no test changes but by adding jobs."""

import socket
from datetime import UTC, date, datetime
from types import SimpleNamespace
from urllib.parse import quote

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

import puzzlefarm
from puzzlefarm_service.web import server
from puzzlefarm_service.web.bodies import LARGEST_BODY
from puzzlefarm_storage.schema import open_bank
from tests.by_hand import HandFarm
from tests.publishing.studio import Studio, chapter
from tests.web import READ, WRITE, served

TODAY, TOMORROW = "2100-01-05", "2100-01-06"
NOON = datetime(2100, 1, 5, 12, tzinfo=UTC).timestamp()
UNKNOWN_ID = "0" * 20
ODD_NAME = "Étés/1 ?"
APP = "https://app.example"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    db = f"sqlite:///{tmp_path_factory.mktemp('bank')}/bank.db"
    with open_bank(db, create=True) as bank:
        studio = Studio(bank)
        made = SimpleNamespace(
            daily=studio.daily("plenty", "slow", first=date(2100, 1, 4), days=3),
            private=studio.daily("plenty", name="private"),
            levels=studio.ladder(chapter("One", 3)),
            odd=studio.ladder(chapter("One", 1), name=ODD_NAME),
            ponds=Studio(bank, "seiche").daily("six-fish", name="ponds"),
        )
        HandFarm(bank).run("sums", "plenty", count=40)
        made.stock = [one.to_dict() for one in puzzlefarm.open_bank(db).find("sums")]
        names = ("DAILY", "main", "ponds", ODD_NAME)
        with served(bank, db, *names, now=lambda: NOON, cors_origins=[APP]) as anyone:
            yield SimpleNamespace(anyone=anyone, reader=anyone.using(READ), **vars(made))


def public(record):
    return {key: value for key, value in record.items() if key not in ("solution", "seed", "share")}


def test_anyone_gets_released_puzzles_without_their_secrets(site):
    get, today = site.anyone.get, {"date": TODAY, "puzzles": list(map(public, site.daily[2:4]))}
    assert get("/v1/calendars/daily/today").json() == get(f"/v1/calendars/Daily/{TODAY}").json() == today
    assert get("/v1/calendars/daily/2100-01-04").json()["puzzles"] == list(map(public, site.daily[:2]))
    assert get("/v1/ladders/main/2").json() == public(site.levels[1])
    assert get(f"/v1/ladders/{quote(ODD_NAME, safe='')}/1").json() == public(site.odd[0])
    for record in (site.daily[0], site.daily[3], site.levels[2]):
        assert get(f"/v1/puzzles/{record['id']}").json() == public(record)


def test_a_token_opens_everything_whole(site):
    get = site.reader.get
    assert get(f"/v1/calendars/daily/{TOMORROW}").json() == {"date": TOMORROW, "puzzles": site.daily[4:]}
    assert get("/v1/calendars/private/today").json()["puzzles"] == site.private[1:2]
    assert get("/v1/ladders/main/1").json() == site.levels[0]
    for record in (site.daily[4], site.stock[-1]):
        for reference in (record["id"], record["share"]):
            assert get(f"/v1/puzzles/{reference}").json() == record
    assert "Did you mean 'private'?" in get("/v1/calendars/privat/today").json(404)["message"]


@pytest.mark.parametrize("token", [None, "wrong-0123456789abcdef"])
def test_all_that_is_not_released_gets_the_very_reply_of_what_does_not_exist(site, token):
    caller = site.anyone.using(token)
    hidden = (site.daily[4], site.private[0], site.stock[-1])
    references = [*(one[key] for one in hidden for key in ("id", "share")), site.daily[0]["share"]]
    references += [UNKNOWN_ID, "sums:plenty:222222:000000", "a:b", "%00", "%ff"]
    dates = [TOMORROW, "2100-01-03", "2100-13-01", "9999-12-31", "0000-00-00", "%00"]
    paths = [f"/v1/calendars/daily/{day}" for day in dates]
    paths += [f"/v1/calendars/{name}/today" for name in ("private", "privat", "main", "%00", "x" * 9000)]
    paths += [f"/v1/ladders/main/{level}" for level in ("0", "4", "-1", "one", "9" * 5000)]
    paths += ["/v1/ladders/daily/1", "/v1/ladders/main/1/", "/docs", "/"]
    paths += [f"/v1/puzzles/{reference}" for reference in references]
    nothing = caller.get("/v1/calendars/none/today")
    assert (nothing.json(404), nothing.headers["cache-control"]) == (
        {"message": "Not found."},
        "private, no-store",
    )
    for path in paths:
        assert caller.get(path) == caller.get(path, if_none_match="*") == nothing, path
        assert caller.send("HEAD", path) == nothing._replace(body=b""), path
    for reference in references:
        for body in ({"position": {}}, {"position": {"no": 1}}, b"{"):
            for action in ("hint", "check"):
                assert caller.post(f"/v1/puzzles/{reference}/{action}", body) == nothing
        for method in ("OPTIONS", "DELETE"):
            refusal = caller.send(method, f"/v1/puzzles/{reference}")
            assert refusal == caller.send(method, f"/v1/puzzles/{UNKNOWN_ID}")
            assert refusal.json(405)["message"]
    assert not any(b"sums" in caller.get(path).body for path in ("/openapi.json", "/healthz"))


def test_a_token_is_checked_before_anything_else(site):
    for caller in (site.anyone, site.anyone.using("é" * 20), site.anyone.using(WRITE[:-1])):
        replies = list(map(caller.get, ["/v1/puzzles?limit=no", "/v1/jobs", "/v1/jobs/1", "/v1/jobs/no"]))
        assert all(one == caller.post("/v1/jobs", b"{") for one in replies)
        assert (replies[0].status, replies[0].headers["www-authenticate"]) == (401, "Bearer")
    assert site.reader.post("/v1/jobs", {"game": "sums", "recipe": "few", "count": 1}).json(403)["message"]
    assert "few" not in [job["recipe"] for job in site.reader.get("/v1/jobs").json()["jobs"]]


def test_only_replies_without_credentials_may_be_cached(site):
    path = "/v1/calendars/daily/today"
    reply, private = site.anyone.get(path), site.reader.get(path)
    assert reply.headers["cache-control"] == "public, max-age=60"
    assert reply.headers["vary"] == "Authorization, Origin"
    assert private.headers["cache-control"] == "private, no-store"
    assert site.anyone.using("wrong").get(path).headers["cache-control"] == "private, no-store"
    unchanged = site.anyone.get(path, if_none_match=f'"other", W/{reply.headers["etag"]}')
    assert (unchanged.status, unchanged.body) == (304, b"")
    assert unchanged.headers.items() <= reply.headers.items()
    assert site.anyone.get(path, if_none_match=private.headers["etag"]) == reply
    assert site.anyone.send("HEAD", path) == reply._replace(body=b"")


def test_only_the_listed_origins_may_read_replies(site):
    allowed, asks = "access-control-allow-origin", {"access_control_request_method": "POST"}
    for path in ("/v1/ladders/main/1", "/v1/ladders/none/1"):
        assert site.anyone.get(path, origin=APP).headers[allowed] == APP
        assert allowed not in site.anyone.get(path, origin="https://other.example").headers
    asks["access_control_request_headers"] = "authorization,content-type"
    assert site.anyone.send("OPTIONS", "/v1/jobs", origin=APP, **asks).headers[allowed] == APP
    assert site.anyone.send("OPTIONS", "/v1/jobs", origin="https://other.example", **asks).json(400)[
        "message"
    ]


def test_hints_and_checks_follow_the_position(site):
    pond = site.ponds[1]
    fish, path = pond["solution"]["fish"], f"/v1/puzzles/{pond['id']}"
    for position in (None, {"fish": fish[:2]}, {"empty": fish[:1]}):
        hint = site.anyone.post(f"{path}/hint", {"position": position})
        assert hint.json() == puzzlefarm.hint(pond, position).to_dict()
        assert hint.headers["cache-control"] == "private, no-store"
    for position, verdict in [
        ({"fish": fish}, {"solved": True, "mistakes": []}),
        ({"fish": fish[:2]}, {"solved": False, "mistakes": []}),
        ({"empty": fish[:2]}, {"solved": False, "mistakes": fish[:2]}),
    ]:
        assert site.anyone.post(f"{path}/check", {"position": position}).json() == verdict
    assert site.reader.post(f"/v1/puzzles/{site.stock[-1]['share']}/hint", {}).json()["rule"] == "add"


BAD_BODIES = [
    b"",
    b"[]",
    b"\xff\0",
    b'{"positon": {}}',
    b'{"position": 3}',
    b'{"position": {"fish": [[99, 0]]}}',
    b'{"position": {"fish": [[NaN, 1e999]]}}',
    b'{"position": {"\\ud800": "\\u0000"}}',
    b'{"position": {"fish": [[0, %s]]}}' % (b"9" * 5000),
    b'{"position": {"fish": %s}}' % (b"[" * 190 + b"]" * 190),
    b"[" * 100_000,
]


def test_a_bad_body_is_refused_in_words(site):
    path = f"/v1/puzzles/{site.ponds[0]['id']}/check"
    for body in BAD_BODIES:
        assert 0 < len(site.anyone.post(path, body).json(422)["message"]) < 300
    assert site.anyone.post(path, None, content_length=str(10**12)).json(413)["message"]
    assert site.anyone.post(path, iter([b" " * LARGEST_BODY, b"{}"])).json(413)["message"]


def test_a_head_that_is_malformed_endless_or_slow_ends_its_connection(site, monkeypatch):
    def reply_to(request):
        with socket.create_connection(("127.0.0.1", site.anyone.port), timeout=60) as connection:
            connection.sendall(request)
            return connection.makefile("rb").read()

    assert reply_to(b"\0\r\n\r\n").endswith(b'{"message": "Invalid HTTP request received."}')
    assert reply_to(b"GET / HTTP/1.1\r\nX: ".ljust(server.LARGEST_HEAD, b"x")).startswith(b"HTTP/1.1 431")
    monkeypatch.setattr(server, "HEAD_SECONDS", 0.1)
    assert reply_to(b"GET / HT") == b""


def test_stock_comes_in_pages(site):
    def listed(query):
        page, records = {"next": ""}, []
        while page["next"] is not None:
            page = site.reader.get(f"/v1/puzzles?{query}&after={page['next']}").json()
            assert len(page["puzzles"]) <= 7
            records += page["puzzles"]
        return records

    assert len(site.stock) == 40
    assert listed("game=&recipe=&where=&limit=7") == listed("game=sums&recipe=plenty&limit=7") == site.stock
    middling = [one for one in site.stock if 20 <= one["grade"]["score"] < 70]
    assert listed("game=sums&where=score>=20&where=score<70&limit=7") == middling != []
    used = {one["id"] for one in site.levels + site.odd}
    assert listed("unused=true&limit=7") == [one for one in site.stock if one["id"] not in used] != site.stock
    refused = ["limit=0", "limit=1001", "after=-1", f"after={'9' * 19}", "game=%00", "recipe=plenty"]
    for query in [*refused, "game=sums&where=no=1", "game=sums&recipe=%00", "where=score>1"]:
        assert site.reader.get(f"/v1/puzzles?{query}").json(422)["message"]


def test_a_job_is_submitted_once_and_reported(site):
    writer, job = site.anyone.using(WRITE), {"game": "sums", "recipe": "plenty", "count": 9, "keep": True}
    job |= {"set": {"top": 50}, "where": ["score>10"], "priority": 2, "max_seeds": 999, "max_cpu": 60}
    report = writer.post("/v1/jobs", job).json()
    expected = {"recipe": "plenty+top=50@score.gt.10", "quota": {"count": 9}, "keep": True, "priority": 2}
    assert expected.items() <= report.items()
    assert (
        writer.post("/v1/jobs", job).json() == site.reader.get(f"/v1/jobs/{report['job']}").json() == report
    )
    assert report in site.reader.get("/v1/jobs").json()["jobs"]
    assert site.reader.get("/v1/jobs/999").json(404)["message"] == "There is no job 999."
    for wrong in ({"count": 2**63}, {"seeds": "0:5"}, {"game": "\0"}, {"set": {"top": 0}}, {"cout": 1}):
        assert writer.post("/v1/jobs", job | wrong).json(422)["message"]
    assert site.anyone.send("PUT", "/v1/jobs").headers["allow"] == "GET, POST"


@pytest.mark.slow
def test_generated_requests_get_the_replies_that_the_document_lists(site):
    schema = schemathesis.openapi.from_url(f"http://127.0.0.1:{site.anyone.port}/openapi.json")
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) == 11
    known = {"name": "daily", "date": TODAY, "level": 1, "id": site.ponds[0]["id"], "job": 1}
    checks = [not_a_server_error, content_type_conformance, response_schema_conformance]
    for operation in operations:

        @settings(max_examples=5, suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy())
        def call(case):
            real = {key: known[key] for key in case.path_parameters or {}}
            real |= {"name": "main"} if "level" in real else {}
            for parameters in (case.path_parameters, real):
                case.path_parameters = parameters
                for headers in ({}, {"Authorization": f"Bearer {WRITE}"}):
                    reply = case.call_and_validate(headers=headers, checks=checks)
                    assert str(reply.status_code) in case.operation.definition.raw["responses"]

        call()
