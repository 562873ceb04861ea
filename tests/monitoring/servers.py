"""Real Prometheus and Alertmanager on loopback, from the project's own configuration, and a webhook."""

import json
import math
import shutil
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlencode

import yaml

from tests.servers import Server, program
from tests.shell import ROOT, fetch

PROMETHEUS = ROOT / "monitoring/prometheus"
ALERTMANAGER = ROOT / "monitoring/alertmanager"


class Prometheus(Server):
    """Runs with the project's configuration and rules, except for the targets and the intervals."""

    def __init__(self, monitor_port, alertmanager=None):
        self.program = program("prometheus")
        super().__init__()
        shutil.copytree(PROMETHEUS, self.folder, dirs_exist_ok=True)
        config = yaml.safe_load((PROMETHEUS / "prometheus.yml").read_text())
        config["global"] |= {"scrape_interval": "1s", "evaluation_interval": "1s"}
        config["scrape_configs"][0]["static_configs"][0]["targets"] = [f"127.0.0.1:{monitor_port}"]
        (alerting,) = config["alerting"]["alertmanagers"][0]["static_configs"]
        alerting["targets"] = [f"127.0.0.1:{alertmanager.port}"] if alertmanager else []
        (self.folder / "prometheus.yml").write_text(yaml.safe_dump(config))

    def command(self):
        options = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
        return [self.program, *options, f"--web.listen-address=127.0.0.1:{self.port}"]

    def answers(self):
        return fetch(self.port, "/-/ready")[0] == 200

    def ask(self, path, parameters=()):
        status, text = fetch(self.port, f"/api/v1/{path}?{urlencode(parameters)}")
        assert status == 200, f"{parameters}: {text}"
        return json.loads(text)["data"]

    def now(self, query):
        """Return the labels and the value of each series that has a number."""
        found = [
            (one["metric"], float(one["value"][1])) for one in self.ask("query", {"query": query})["result"]
        ]
        return [(labels, value) for labels, value in found if math.isfinite(value)]

    def firing(self):
        return {labels["alertname"] for labels, _ in self.now('ALERTS{alertstate="firing"}')}


class Alertmanager(Server):
    """Runs as the Compose service does, except for the paths, the address and the waits."""

    def __init__(self, service):
        program("prometheus-alertmanager")
        super().__init__()
        self._service = service
        shutil.copytree(ALERTMANAGER, self.folder, dirs_exist_ok=True)
        config = self.folder / "alertmanager.yml"
        config.write_text(config.read_text().replace(": 30s", ": 1s").replace(": 5m", ": 1s"))

    def command(self):
        service = self._service
        # `docker-compose config` doubles each dollar sign that is text.
        variables = [f"{name}={value.replace('$$', '$')}" for name, value in service["environment"].items()]
        words = [
            word.replace("/etc/alertmanager", ".").replace("=/alertmanager", "=data")
            for word in service["entrypoint"] + service["command"]
        ]
        return [
            "env",
            f"TMPDIR={self.folder}",
            *variables,
            *words,
            f"--web.listen-address=127.0.0.1:{self.port}",
        ]

    def answers(self):
        return fetch(self.port, "/-/ready")[0] == 200

    def ask(self, path):
        return json.loads(fetch(self.port, f"/api/v2/{path}")[1])


@contextmanager
def webhook():
    """Yield a receiver's port, and the list to which it adds the path and the JSON of each request."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever)
        thread.start()
        try:
            yield server.server_port, received
        finally:
            server.shutdown()
            thread.join()
