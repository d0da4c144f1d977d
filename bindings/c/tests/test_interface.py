"""The installed C interface, from C and from ctypes. scripts/test-bindings gives it a server and a build."""
import ctypes as c
import json
import os
import re
import socket
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent
BUILT = Path(os.environ["BUILT"])
SCRATCH = tempfile.TemporaryDirectory()
PREFIX = Path(SCRATCH.name)
ARCHIVE, SHARED = (PREFIX / f"lib/libpg_parameterize.{suffix}" for suffix in ("a", "so"))
VALGRIND = ["valgrind", "--quiet", "--error-exitcode=9", "--leak-check=full", "--show-leak-kinds=definite,indirect"]
VALGRIND += ["--errors-for-leak-kinds=definite,indirect"]


def run(*command):
    paths = {"PKG_CONFIG_PATH": f"{PREFIX}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{PREFIX}/lib"}
    return subprocess.check_output(command, text=True, cwd=FOLDER, env=os.environ | paths)


def flags(*arguments):
    return run("pkg-config", *arguments).split()


def build(source, *options):
    program = PREFIX / Path(source).stem
    run("cc", "-g", "-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror", source, *options, "-o", program)
    return program


def setUpModule():
    for goal in ("all", "install"):
        run("make", goal, f"BUILT={BUILT}", f"OUT={PREFIX}/out", f"PREFIX={PREFIX}")


def tearDownModule():
    SCRATCH.cleanup()


class FromC(unittest.TestCase):
    functions = frozenset(re.findall(r"\b(pgparam_\w+)\(", (FOLDER / "include/pg_parameterize.h").read_text()))

    def test_each_library_exports_the_headers_functions_and_nothing_else(self):
        for library, table in ((ARCHIVE, "--extern-only"), (SHARED, "--dynamic")):
            names = run("nm", table, "--defined-only", "--format=just-symbols", library).split()
            self.assertEqual(set(names), self.functions)

    def test_every_function_is_clean_under_valgrind(self):
        source = (FOLDER / "tests/calls.c").read_text()
        self.assertEqual({name for name in self.functions if f"{name}(" not in source}, set())
        run(*VALGRIND, build("tests/calls.c", "-pthread", *flags("--cflags", "--libs", "pg_parameterize")))

    def test_the_relay_example_prepares_and_is_clean_under_valgrind(self):
        program = build("examples/relay.c", *flags("--cflags", "--libs", "pg_parameterize"))
        prepared, _, size = map(int, re.findall(r"\d+", run(*VALGRIND, program, os.environ["PGPORT"])))
        self.assertGreater(prepared, 85)
        # A row description, a row, a tag and a ReadyForQuery take 65 bytes besides the value.
        self.assertEqual(size, sum(65 + len(str(2 * number)) for number in range(100)))

    def test_the_archive_links_beside_libpq(self):
        libraries = [ARCHIVE, *flags("--static", "--libs-only-l", "pg_parameterize")[1:], *flags("--libs", "libpq")]
        program = build("examples/libpq.c", *flags("--cflags", "pg_parameterize", "libpq"), *libraries)
        self.assertEqual(run(program, "SELECT 40 + 2"), "SELECT $1 + $2\n42\n")

    def test_the_archive_links_beside_libpg_query_in_either_order(self):
        theirs = next(BUILT.glob("build/pg_query-*/out/libpg_query.a"))
        headers = [*flags("--cflags", "pg_parameterize"), "-isystem", theirs.parent]
        for archives in ((ARCHIVE, theirs), (theirs, ARCHIVE)):
            program = build("tests/beside_libpg_query.c", *headers, *archives, "-lpthread", "-ldl", "-lm")
            self.assertEqual(run(program), "50fde20626009aba 50fde20626009aba\n")

    def test_the_header_is_valid_cpp(self):
        run("c++", "-fsyntax-only", "-Wall", "-Werror", "-x", "c++", "include/pg_parameterize.h")


class Error(c.Structure):
    _fields_ = (("kind", c.c_int), ("message", c.c_char_p), ("position", c.c_size_t))


class State(c.Structure):
    _fields_ = (
        *(("to_server", c.c_void_p), ("to_server_length", c.c_size_t)),
        *(("to_client", c.c_void_p), ("to_client_length", c.c_size_t)),
        *(("held_length", c.c_size_t), ("is_ready", c.c_bool), ("transaction_status", c.c_char)),
    )


class Failed(Exception):
    pass


def call(name, result, *arguments):
    """Calls a function whose last argument is the place for its result."""
    library = c.CDLL(str(SHARED))
    function = getattr(library, f"pgparam_{name}")
    function.restype = c.POINTER(Error)
    if error := function(*arguments, c.byref(result)):
        details = (error.contents.kind, error.contents.message.decode(), error.contents.position)
        library.pgparam_error_free(error)
        raise Failed(*details)
    return result


def sized(data):
    return data, c.c_size_t(len(data))


def query(sql):
    return b"Q" + struct.pack("!I", len(sql) + 5) + sql.encode() + b"\0"


class Connection:
    """A connection that gives the bytes of each reply."""

    def __init__(self, group):
        self.socket = socket.create_connection(("127.0.0.1", int(os.environ["PGPORT"])), timeout=60)
        self.socket.sendall(b"\0\0\0\x17\0\3\0\0user\0postgres\0\0")
        self.relay = call("relay_new", c.c_void_p(), group, call("rewriter_new", c.c_void_p(), None))
        self.state = State()
        self.reply()

    def feed(self, side, data):
        self.state = call(f"relay_{side}", c.POINTER(State)(), self.relay, *sized(data)).contents
        self.socket.sendall(c.string_at(self.state.to_server, self.state.to_server_length))
        return c.string_at(self.state.to_client, self.state.to_client_length)

    def reply(self):
        reply = b""
        while not self.state.is_ready:
            data = self.socket.recv(7)
            assert data, "the server closed the connection"
            reply += self.feed("receive", data)
        return reply

    def run(self, sql):
        self.feed("send", query(sql))
        return self.reply()


class FromCtypes(unittest.TestCase):
    def test_text_comes_back_and_errors_have_a_cause(self):
        self.assertEqual(call("normalize", c.c_char_p(), *sized("SELECT 'é'".encode()), None).value, b"SELECT $1")
        for sql, expected in (
            (b"SELECT * FORM t", (2, 'syntax error at or near "FORM"', 10)),
            (b"\xff", (1, "`sql` is not UTF-8 at byte 0", 0)),
        ):
            with self.assertRaises(Failed) as caught:
                call("fingerprint", c.c_uint64(), *sized(sql), None)
            self.assertEqual(caught.exception.args, expected)

    def test_the_tree_is_json(self):
        tree = json.loads(call("parse_json", c.c_char_p(), *sized('LISTEN "é\\"'.encode()), None).value)
        self.assertEqual(tree["stmts"], [{"stmt": {"ListenStmt": {"conditionname": "é\\"}}}])

    def test_a_statement_that_is_too_deep_is_an_error(self):
        with self.assertRaises(Failed) as caught:
            call("fingerprint", c.c_uint64(), *sized(b"SELECT 1" + b" + 1" * 100_000), None)
        self.assertEqual(caught.exception.args[0], 3)

    def test_a_relay_holds_a_pipeline_behind_a_fallback(self):
        group = call("group_new", c.c_void_p(), b"eager=on")
        relayed, plain = Connection(group), Connection(call("group_new", c.c_void_p(), b"capacity=0"))
        self.addCleanup(relayed.socket.close)
        self.addCleanup(plain.socket.close)
        plain.run("CREATE TABLE from_ctypes AS SELECT 1 AS a")
        select = "SELECT * FROM from_ctypes WHERE a < {}".format
        for number in range(20):
            self.assertEqual(relayed.run(select(number)), plain.run(select(number)))
        plain.run("ALTER TABLE from_ctypes ADD b int DEFAULT 7")
        relayed.feed("send", query(select(9)))
        relayed.feed("send", query("BEGIN"))
        self.assertEqual(relayed.state.held_length, len(query("BEGIN")))
        self.assertEqual(call("relay_wind_down", c.c_int64(), relayed.relay).value, -1)
        self.assertEqual(relayed.reply(), plain.run(select(9)) + plain.run("BEGIN"))
        self.assertEqual(relayed.state.transaction_status, b"T")
        prepared_runs, _, _, fallbacks = call("group_stats", c.POINTER(c.c_uint64)(), group)[:4]
        self.assertGreater(prepared_runs, 10)
        self.assertEqual(fallbacks, 1)
