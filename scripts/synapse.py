"""Runs Synapse, a Matrix server, on loopback with federation off, and plays a model-written chat through its HTTP API."""
from __future__ import annotations

import contextlib
import http.client
import json
import random
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from servers import free_port

USERS: int = 20
ROOMS: int = 8
NO_LIMIT: dict[str, int] = {"per_second": 100_000, "burst_count": 100_000}


def write_config(home: Path, http_port: int, database_port: int, database: str) -> Path:
    """JSON is also YAML, which is what Synapse reads."""
    connection = {"host": "127.0.0.1", "port": database_port, "user": "postgres", "dbname": database}
    listener = {"port": http_port, "bind_addresses": ["127.0.0.1"], "type": "http", "resources": [{"names": ["client"]}]}
    (home / "log.yaml").write_text(json.dumps({"version": 1, "root": {"level": "CRITICAL"}}))
    (home / "signing.key").write_text("ed25519 a_test " + "A" * 43)
    config = {
        "server_name": "localhost",
        "listeners": [listener],
        "database": {"name": "psycopg2", "args": {**connection, "cp_min": 5, "cp_max": 10}},
        "log_config": str(home / "log.yaml"),
        "signing_key_path": str(home / "signing.key"),
        "media_store_path": str(home / "media"),
        "macaroon_secret_key": "benchmark",
        "report_stats": False,
        "federation_domain_whitelist": [],
        "trusted_key_servers": [],
        "enable_registration": True,
        "enable_registration_without_verification": True,
        "bcrypt_rounds": 4,
        "background_updates": {"sleep_enabled": False},
        **dict.fromkeys(("rc_message", "rc_registration", "rc_joins_per_room", "rc_room_creation"), NO_LIMIT),
        "rc_joins": {"local": NO_LIMIT},
        "rc_presence": {"per_user": NO_LIMIT},
    }
    (home / "homeserver.yaml").write_text(json.dumps(config))
    return home / "homeserver.yaml"


@contextlib.contextmanager
def homeserver(python: Path, home: Path, database_port: int, database: str) -> Iterator[Chat]:
    port = free_port()
    config = write_config(home, port, database_port, database)
    with subprocess.Popen([python, "-m", "synapse.app.homeserver", "-c", config], cwd=home) as child:
        try:
            chat = Chat(http.client.HTTPConnection("127.0.0.1", port))
            while not chat.is_up():
                if child.poll() is not None:
                    raise SystemExit("Synapse did not start")
                time.sleep(0.2)
            yield chat
        finally:
            child.terminate()


@dataclass
class User:
    token: str
    since: str = ""
    rooms: list[str] = field(default_factory=list)


@dataclass
class Chat:
    """The same seeded users, rooms and messages each time."""

    connection: http.client.HTTPConnection
    dice: random.Random = field(default_factory=lambda: random.Random(1))
    users: list[User] = field(default_factory=list)
    latest: dict[str, str] = field(default_factory=dict)
    sent: int = 0

    def is_up(self) -> bool:
        try:
            self.connection.connect()
        except ConnectionRefusedError:
            return False
        return True

    def call(self, user: User | None, method: str, path: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {user.token}"} if user else {}
        self.connection.request(method, f"/_matrix/client/v3/{path}", None if body is None else json.dumps(body), headers)
        response = self.connection.getresponse()
        answer = json.load(response)
        if response.status != 200:
            raise SystemExit(f"Synapse answered {method} {path} with {answer}")
        return answer

    def populate(self) -> None:
        for number in range(USERS):
            account = {"username": f"user{number}", "password": "secret", "auth": {"type": "m.login.dummy"}}
            self.users.append(User(self.call(None, "POST", "register", account)["access_token"]))
        for number, owner in enumerate(self.users[:ROOMS]):
            room = self.call(owner, "POST", "createRoom", {"preset": "public_chat", "name": f"Room {number}"})["room_id"]
            for user in self.users[number::4]:
                self.call(user, "POST", f"join/{room}", {})
                user.rooms.append(room)
            self.send(owner, room, "m.room.message", {"msgtype": "m.text", "body": "Welcome"})

    def send(self, user: User, room: str, kind: str, content: object) -> None:
        self.sent += 1
        self.latest[room] = self.call(user, "PUT", f"rooms/{room}/send/{kind}/{self.sent}", content)["event_id"]

    def act(self) -> None:
        """One user does one thing."""
        user = self.dice.choice(self.users)
        room = self.dice.choice(user.rooms)
        action = self.dice.choices(["say", "sync", "read", "scroll", "react"], [35, 35, 15, 10, 5])[0]
        if action == "say":
            self.send(user, room, "m.room.message", {"msgtype": "m.text", "body": f"Message {self.sent}"})
        elif action == "sync":
            user.since = "&since=" + self.call(user, "GET", f"sync?timeout=0{user.since}")["next_batch"]
        elif action == "read":
            self.call(user, "POST", f"rooms/{room}/receipt/m.read/{self.latest[room]}", {})
        elif action == "scroll":
            self.call(user, "GET", f"rooms/{room}/messages?dir=b&limit=20")
        else:
            relation = {"rel_type": "m.annotation", "event_id": self.latest[room], "key": str(self.sent)}
            self.send(user, room, "m.reaction", {"m.relates_to": relation})
