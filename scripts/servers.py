"""A scratch PostgreSQL and proxies in front of it, for the benchmarks."""
from __future__ import annotations

import contextlib
import glob
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parent.parent
BINDIR: str = os.environ.get("PG_BINDIR") or max(glob.glob("/usr/lib/postgresql/*/bin"), default="")
SETTINGS: list[str] = [
    "shared_buffers=512MB",
    "fsync=off",
    "synchronous_commit=off",
    "autovacuum=off",
    "jit=off",
    "max_wal_size=8GB",
    "max_connections=1100",
    "shared_preload_libraries=pg_stat_statements",
    "pg_stat_statements.track=none",
]
NEW_CERTIFICATE: str = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout server.key -out server.crt"


@dataclass(frozen=True)
class Server:
    port: int
    # The folder with its certificate and key, if it uses TLS.
    certificates: Path | None
    postmaster: int

    def cpu_seconds(self) -> float:
        """The CPU time of all the client backends so far, ended or not. Every connection's start counts."""
        for _ in range(100):
            # A backend that ends meanwhile moves its time to the postmaster's account.
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                ended = self.seconds_of_ended_backends()
                children = Path(f"/proc/{self.postmaster}/task/{self.postmaster}/children").read_text().split()
                clients = [pid for pid in children if b"127.0.0.1" in Path(f"/proc/{pid}/cmdline").read_bytes()]
                running = sum(int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) for pid in clients)
                time.sleep(0.05)
                if ended == self.seconds_of_ended_backends():
                    return ended + running / 1e9
        raise SystemExit("the server's backends keep ending")

    def seconds_of_ended_backends(self) -> float:
        fields = Path(f"/proc/{self.postmaster}/stat").read_text().rsplit(")")[-1].split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def release_build() -> Path:
    subprocess.run(["cargo", "build", "--quiet", "--release", "--features", "cli"], cwd=ROOT, check=True)
    return ROOT / "target/release/pg-parameterize"


def pg(program: str, port: int, *arguments: str, options: str = "") -> str:
    """Runs one of PostgreSQL's client programs, and returns its output."""
    command = [f"{BINDIR}/{program}", "-h", "127.0.0.1", "-U", "postgres", "-p", str(port), *arguments, "postgres"]
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "PGOPTIONS": options})
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def server(tls: bool = False) -> Iterator[Server]:
    port = free_port()
    with tempfile.TemporaryDirectory() as home:
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            shutil.chown(home, user)
        data = Path(home, "data")

        def run(program: str, *arguments: str) -> None:
            command = [f"{BINDIR}/{program}", "-D", str(data), *arguments]
            subprocess.run(command, check=True, user=user, cwd=home, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        if tls:
            subprocess.run(NEW_CERTIFICATE.split(), check=True, user=user, cwd=data, capture_output=True)
        settings = " ".join(f"-c {setting}" for setting in [*SETTINGS, f"ssl={tls}"])
        run("pg_ctl", "-w", "-l", os.devnull, "-o", f"-p {port} -k {home} {settings}", "start")
        try:
            pg("psql", port, "-c", "CREATE EXTENSION pg_stat_statements")
            yield Server(port, data if tls else None, int((data / "postmaster.pid").read_text().split()[0]))
        finally:
            run("pg_ctl", "-w", "-m", "immediate", "stop")


@contextlib.contextmanager
def proxy(binary: Path, upstream: Server, *options: str) -> Iterator[tuple[int, int]]:
    """Yields its port and process ID. It uses TLS on both sides if the server does."""
    command: list[str | Path] = [binary, "proxy", "--listen", "0", "--upstream", str(upstream.port), *options]
    if folder := upstream.certificates:
        command += ["--tls-cert", folder / "server.crt", "--tls-key", folder / "server.key"]
        command += ["--require-tls", "--upstream-tls", "require"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        assert child.stderr
        try:
            yield int(child.stderr.readline().split(",")[0].rsplit(":")[-1]), child.pid
        finally:
            child.terminate()
            child.stderr.read()
