"""Real Redis, PostgreSQL and PgBouncer servers on free loopback ports, for tests and benchmarks."""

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
from urllib.parse import urlsplit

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

    def __init__(self, hosts=("127.0.0.1",), durable=False, tls=False):
        initdb = program("initdb")
        super().__init__(hosts)
        self.durable, self.tls = durable, tls
        (self.folder / "password").write_text(PASSWORD)
        if self.user:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, self.user)
        options = [
            "-U",
            "farm",
            "--pwfile=password",
            # With the default hash, checking the password is most of the cost of a connection.
            "-A",
            "md5",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync",
        ]
        subprocess.run(
            [initdb, "data", *options], cwd=self.folder, user=self.user, check=True, capture_output=True
        )
        (self.folder / "data/pg_hba.conf").write_text(
            f"local all all password\n{'hostssl' if tls else 'host'} all all samenet password\n"
        )
        if tls:
            self._make_certificate()

    def _make_certificate(self):
        """It signs itself, so it is its own authority."""
        self.certificate = self.folder / "data/server.crt"
        request = "req -x509 -nodes -newkey rsa:2048 -subj /CN=farm -addext subjectAltName=IP:127.0.0.1"
        subprocess.run(
            [program("openssl"), *request.split(), "-keyout", "server.key", "-out", "server.crt"],
            cwd=self.folder / "data",
            user=self.user,
            check=True,
            capture_output=True,
        )

    def command(self):
        settings = [
            f"listen_addresses={','.join(self.hosts)}",
            f"unix_socket_directories={self.folder}",
            f"ssl={self.tls}",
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

    def drop_databases(self):
        """Drop all but the templates. Files that have not reached the disk yet are much quicker to delete."""
        with psycopg.connect(self.url_of("postgres"), autocommit=True) as connection:
            ours = "SELECT datname FROM pg_database WHERE NOT datistemplate AND datname != 'postgres'"
            for (name,) in connection.execute(ours).fetchall():
                connection.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def new_role_and_database(self):
        """The URL of a database whose owner is no superuser."""
        name = f"owner_{secrets.token_hex(4)}"
        with psycopg.connect(self.url_of("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE ROLE {name} LOGIN PASSWORD '{PASSWORD}'")
        return self.new_database(name, f"OWNER {name}").replace("//farm:", f"//{name}:")

    def answers(self):
        try:
            psycopg.connect(self.url_of("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True


class PgBouncer(Server):
    """In transaction mode before one database, with its default settings but for those given."""

    user = PostgreSQL.user

    def __init__(self, url, **settings):
        self._program = program("pgbouncer")
        super().__init__()
        server = urlsplit(url)
        self.url = url.replace(f":{server.port}/", f":{self.port}/")
        settings |= {
            "pool_mode": "transaction",
            "listen_addr": "127.0.0.1",
            "listen_port": self.port,
            "unix_socket_dir": "",
            "auth_file": "users",
        }
        lines = ["[databases]", f"* = host=127.0.0.1 port={server.port}", "[pgbouncer]"]
        lines += [f"{name} = {value}" for name, value in settings.items()]
        (self.folder / "pgbouncer.ini").write_text("\n".join(lines) + "\n")
        (self.folder / "users").write_text(f'"{server.username}" "{PASSWORD}"\n')
        if self.user:
            shutil.chown(self.folder, self.user)

    def command(self):
        return [self._program, "pgbouncer.ini"]

    def answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True
