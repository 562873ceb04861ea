"""Reads docker-compose.yml as Compose does, and runs Puzzlefarm's own services as processes."""

import shlex
import shutil
import subprocess

import yaml

from tests.servers import PASSWORD, free_port, program
from tests.shell import ROOT, Started
from tests.web import READ

SECRETS = ("POSTGRES_PASSWORD", "REDIS_PASSWORD", "GRAFANA_PASSWORD")
PASSWORDS = "".join(f"{name}={PASSWORD}\n" for name in SECRETS)


def compose_config(folder, dot_env):
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / ".env").write_text((ROOT / ".env.example").read_text() + dot_env)
    return subprocess.run([program("docker-compose"), "config"], cwd=folder, capture_output=True, text=True)


def services_of(folder, dot_env=PASSWORDS):
    config = compose_config(folder, dot_env)
    assert config.returncode == 0, config.stderr
    return yaml.safe_load(config.stdout)["services"]


def command_of(service):
    """Some versions of Compose leave a command that was written as one line unsplit."""
    command = service["command"]
    return shlex.split(command) if isinstance(command, str) else command


class Services:
    """The services that are built from the Dockerfile, with the file's own commands and environment."""

    def __init__(self, shell, postgresql, redis):
        self._shell = shell
        self.folder = shell.folder
        services = services_of(shell.folder, f"{PASSWORDS}PUZZLEFARM_READ_TOKEN={READ}\n")
        self._services = {name: one for name, one in services.items() if "build" in one}
        self.names = list(self._services)
        self.page_port, self.serve_port = free_port(), free_port()
        # Only what the container network would supply differs: where the servers are, and a free port.
        self._places = {
            "postgres:5432": f"127.0.0.1:{postgresql.port}",
            "redis:6379": f"127.0.0.1:{redis.port}",
            "0.0.0.0": "127.0.0.1",
        }

    def environment(self, name):
        values = {key: str(value) for key, value in self._services[name]["environment"].items()}
        for there, here in self._places.items():
            values = {key: value.replace(there, here) for key, value in values.items()}
        ports = {"PUZZLEFARM_PORT": self.page_port, "PUZZLEFARM_SERVE_PORT": self.serve_port}
        values |= {key: str(port) for key, port in ports.items() if key in values}
        return self._shell.env | values

    def start(self, name):
        shell, command = self._shell, command_of(self._services[name])
        shell.started.append(Started(command, shell.folder, self.environment(name), len(shell.started)))
        return shell.started[-1]

    def is_healthy(self, name):
        kind, *command = self._services[name]["healthcheck"]["test"]
        assert kind == "CMD"
        place = {"cwd": self._shell.folder, "env": self.environment(name)}
        return subprocess.run(command, capture_output=True, **place).returncode == 0

    def run(self, line, *more, **options):
        """Run a command as `docker compose exec scheduler puzzlefarm` would."""
        return self._shell.run(line, *more, **(self.environment("scheduler") | options))
