"""Real Redis and PostgreSQL servers on free loopback ports, for tests and benchmarks."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg
import redis

PASSWORD = "s3cret-pa55"


class MissingProgram(Exception):
    pass


def program(name):
    folders = [
        *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True),
        os.environ["PATH"],
        "/usr/sbin",
        "/usr/games",
    ]
    found = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    if found is None:
        raise MissingProgram(f"{name} is not installed")
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=60, pause=0.05):
    """The condition's first true value."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > give_up:
            raise TimeoutError(f"Still false after {seconds} s: {condition}")
        time.sleep(pause)
    return value


class Server:
    stop_signal = signal.SIGKILL
    user = None

    def __init__(self, hosts=("127.0.0.1",)):
        self.hosts = hosts
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="puzzlefarm-server-"))
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command(), stdout=log, stderr=log, cwd=self.folder, user=self.user
            )
        wait_until(lambda: self.answers() or self.process.poll() is not None)
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def stop(self):
        self.process.send_signal(signal.SIGCONT)
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def cpu_seconds(self):
        server = psutil.Process(self.process.pid)
        while True:
            # The time of a child that has just ended is the server's own on the next look.
            with suppress(psutil.NoSuchProcess):
                return sum(sum(process.cpu_times()[:4]) for process in [server, *server.children()])


class Redis(Server):
    """It keeps nothing on disk, so it restarts empty."""

    @property
    def url(self):
        return f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"

    def command(self):
        options = ["--port", str(self.port), "--save", "", "--requirepass", PASSWORD, "--bind", *self.hosts]
        return [program("redis-server"), *options]

    def client(self):
        return redis.Redis.from_url(self.url, retry=None)

    def answers(self):
        try:
            return self.client().ping()
        except redis.RedisError:
            return False


class PostgreSQL(Server):
    # Immediate shutdown, so that the next start has to recover as after a crash.
    stop_signal = signal.SIGQUIT
    user = "nobody" if os.geteuid() == 0 else None

    def __init__(self, hosts=("127.0.0.1",), durable=False):
        initdb = program("initdb")
        super().__init__(hosts)
        self.durable = durable
        (self.folder / "password").write_text(PASSWORD)
        if self.user:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, self.user)
        options = [
            "-U",
            "farm",
            "--pwfile=password",
            "-A",
            "password",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync",
        ]
        subprocess.run(
            [initdb, "data", *options], cwd=self.folder, user=self.user, check=True, capture_output=True
        )
        (self.folder / "data/pg_hba.conf").write_text("host all all samenet password\n")

    def command(self):
        settings = [
            f"listen_addresses={','.join(self.hosts)}",
            "unix_socket_directories=",
            f"fsync={self.durable}",
        ]
        return [program("postgres"), "-D", "data", "-p", str(self.port), *(f"--{one}" for one in settings)]

    def url_of(self, database):
        return f"postgresql://farm:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self, name=None, options=""):
        name = name or f"bank_{secrets.token_hex(4)}"
        with psycopg.connect(self.url_of("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self.url_of(name)

    def answers(self):
        try:
            psycopg.connect(self.url_of("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True
