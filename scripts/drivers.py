"""What the tests and the benchmark of the bindings share: a server with TLS, and the packed npm package."""
from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from servers import ROOT, pg, server

NODE: Path = ROOT / "bindings/node"
TARGET: Path = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
NPM_INSTALL: list[str] = ["npm", "install", "--silent", "--ignore-scripts", "--no-audit", "--no-fund"]
# Unlike the default one, this certificate is one that every client can verify.
NEW_CERTIFICATE: str = (
    "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout server.key -out server.crt"
    " -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE"
)


def debug_build() -> Path:
    """Builds as `scripts/test` does, so that the two share all their work. Returns the folder of results."""
    command = ["cargo", "build", "--quiet", "--workspace", "--all-features", "--lib", "--bins", "--tests"]
    subprocess.run(command, cwd=ROOT, check=True)
    return TARGET / "debug"


@contextlib.contextmanager
def tls_server() -> Iterator[tuple[int, Path]]:
    """Yields its port and its certificate. The role `secretive` must give the password `right`."""
    with server(tls=True) as started:
        data = started.certificates
        assert data
        subprocess.run(NEW_CERTIFICATE.split(), check=True, user=data.owner(), cwd=data, capture_output=True)
        rules = data / "pg_hba.conf"
        rules.write_text("host all secretive all scram-sha-256\n" + rules.read_text())
        pg("psql", started.port, "-c", "SELECT pg_reload_conf()")
        pg("psql", started.port, "-c", "CREATE ROLE secretive LOGIN PASSWORD 'right'")
        yield started.port, data / "server.crt"


def build_package(built: Path) -> None:
    """Makes bindings/node/dist, with the addon in the folder `built`."""
    subprocess.run([ROOT / "scripts/setup", "node"], check=True)
    shutil.rmtree(NODE / "dist", ignore_errors=True)
    subprocess.run(["npm", "run", "--silent", "build", "--", "--built", built], cwd=NODE, check=True)


def install_package(home: Path, *others: str) -> None:
    """Packs the package, and installs the tarball in `home` with these others from the registry."""
    command = ["npm", "pack", "--silent", "--pack-destination", str(home)]
    tarball = subprocess.check_output(command, cwd=NODE, text=True).strip()
    subprocess.run([*NPM_INSTALL, "--prefix", home, home / tarball, *others], check=True)
