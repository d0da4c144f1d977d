// What node-postgres and its plug-ins can do, they can do with a relay in the socket.
const assert = require("node:assert/strict");
const { once } = require("node:events");
const { connect, createServer } = require("node:net");
const { Readable } = require("node:stream");
const { pipeline } = require("node:stream/promises");
const { describe, test } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");
const { Client, Pool } = require("pg");
const copy = require("pg-copy-streams");
const Cursor = require("pg-cursor");
const QueryStream = require("pg-query-stream");
const { attach, stats } = require("pg-parameterize");
const { TLS, newDatabase, open, plain, relayed, until, untilWaiting, warm } = require("./support");

const double = (n) => ({ text: "SELECT $1::int * 2 AS n", values: [n] });
const nap = (seconds) => ({ text: "SELECT pg_sleep($1)", values: [seconds] });
const warmNap = (client) => warm(client, (n) => nap(n / 1e6));

async function assertWorks(client) {
  await warm(client, double);
  assert.deepEqual((await client.query(double(21))).rows, [{ n: 42 }]);
}

async function serve(t, onSocket) {
  const server = createServer(onSocket).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  return server.address().port;
}

for (const [name, config] of Object.entries({ "plain TCP": {}, TLS: { ssl: TLS } })) {
  describe(`over ${name}`, () => {
    test("simple queries and unnamed statements are prepared", async (t) => {
      const client = await relayed(t, config);
      await assertWorks(client);
      await warm(client, (n) => `SELECT ${n}, 'é${n}'`);
      const { rows } = await client.query("SELECT * FROM pg_stat_ssl WHERE pid = pg_backend_pid()");
      assert.equal(rows[0].ssl, name === "TLS");
    });

    test("SCRAM logs in, with channel binding where there is TLS", async (t) => {
      const login = { ...config, user: "secretive", database: "postgres" };
      const client = attach(
        new Client({ ...login, password: "right", enableChannelBinding: true }),
      );
      let mechanism;
      client.connection.on("authenticationSASLFinal", () => {
        mechanism = client.saslSession.mechanism;
      });
      await assertWorks(await open(t, client));
      assert.equal(mechanism, name === "TLS" ? "SCRAM-SHA-256-PLUS" : "SCRAM-SHA-256");
      await assert.rejects(relayed(t, { ...login, password: "wrong" }), { code: "28P01" });
    });

    test("a prepared run can be cancelled, and can time out on either side", async (t) => {
      const [client, other] = [await relayed(t, config), await plain(t)];
      await warmNap(client);
      const cancelled = assert.rejects(client.query(nap(60)), { code: "57014" });
      await untilWaiting(other, client, "PgSleep");
      attach(new Client()).cancel(client, client._getActiveQuery());
      await cancelled;
      await client.query("SET statement_timeout = 500");
      await assert.rejects(client.query(nap(60)), { code: "57014" });
      await client.query("RESET statement_timeout");
      await assert.rejects(client.query({ ...nap(0.3), query_timeout: 20 }), /read timeout/);
      await assertWorks(client);
    });

    test("a notification arrives while idle and during a prepared run", async (t) => {
      const [client, other] = [await relayed(t, config), await plain(t)];
      const heard = [];
      client.on("notification", ({ payload }) => heard.push(payload));
      await client.query("LISTEN news");
      await other.query("NOTIFY news, 'idle'");
      await until(() => heard.length === 1);
      await warm(client, (n) => ({ text: "SELECT pg_notify('news', $1)", values: [`${n}`] }));
      assert.deepEqual(heard, ["idle", ...Array.from({ length: 20 }, (_, n) => `${n + 1}`)]);
    });

    test("COPY streams go in and out", async (t) => {
      const client = await relayed(t, config);
      await assertWorks(client);
      await client.query("CREATE TEMP TABLE lines (line text)");
      const lines = Array.from({ length: 5000 }, (_, n) => `${n}${"x".repeat(999)}\n`);
      await pipeline(Readable.from(lines), client.query(copy.from("COPY lines FROM STDIN")));
      const out = await client.query(copy.to("COPY lines TO STDOUT")).toArray();
      assert.ok(Buffer.concat(out).toString() === lines.join(""));
      await assertWorks(client);
    });

    test("a reader that stalls holds the server back", async (t) => {
      const [client, other] = [await relayed(t, config), await plain(t)];
      const sql = "COPY (SELECT repeat('x', 99999) FROM generate_series(1, 600)) TO STDOUT";
      const stream = client.query(copy.to(sql));
      await once(stream, "readable");
      await untilWaiting(other, client, "ClientWrite");
      await sleep(300);
      assert.ok(client.connection.stream.bytesRead < 5e6);
      let size = 0;
      for await (const chunk of stream) size += chunk.length;
      assert.equal(size, 60e6);
    });

    test("a server that stalls holds the writer back", async (t) => {
      const database = await newDatabase(t);
      const [client, other] = [
        await relayed(t, { ...config, database }),
        await plain(t, { database }),
      ];
      await other.query("SELECT pg_advisory_lock(1)");
      await other.query(
        "CREATE UNLOGGED TABLE t (c text CHECK (pg_advisory_xact_lock(1) IS NOT NULL))",
      );
      let made = 0;
      const source = function* () {
        for (; made < 600; made++) yield `${"x".repeat(99999)}\n`;
      };
      const copying = pipeline(source, client.query(copy.from("COPY t FROM STDIN")));
      await untilWaiting(other, client, "advisory");
      await sleep(300);
      assert.ok(made < 300, `${made}`);
      await other.query("SELECT pg_advisory_unlock(1)");
      await copying;
      assert.equal((await other.query("SELECT FROM t")).rowCount, 600);
    });

    test("cursors and query streams read in pages", async (t) => {
      const client = await relayed(t, config);
      const text = "SELECT generate_series(1, $1::int) AS n";
      await warm(client, (n) => ({ text, values: [n] }));
      const cursor = client.query(new Cursor(text, [100]));
      assert.deepEqual(await cursor.read(2), [{ n: 1 }, { n: 2 }]);
      assert.deepEqual(await cursor.read(1), [{ n: 3 }]);
      await cursor.close();
      assert.equal((await client.query(new QueryStream(text, [999])).toArray()).length, 999);
      await assertWorks(client);
    });

    test("a pipeline keeps its order behind a fallback, and ends cleanly", async (t) => {
      const database = await newDatabase(t);
      const client = await relayed(t, { ...config, database, pipeline: true });
      const other = await plain(t, { database });
      await other.query("CREATE TABLE t (n int)");
      const insert = (n) => ({ text: "INSERT INTO t VALUES ($1) RETURNING *", values: [n] });
      await warm(client, insert);
      await other.query("ALTER TABLE t ADD m int DEFAULT 7");
      const { fallbacks } = stats();
      const numbers = Array.from({ length: 500 }, (_, n) => n);
      const results = Promise.all(numbers.map((n) => client.query(insert(n))));
      await client.end();
      const rows = (await results).map((result) => result.rows[0]);
      assert.deepEqual(
        rows,
        numbers.map((n) => ({ n, m: 7 })),
      );
      assert.equal(stats().fallbacks, fallbacks + 1);
    });

    test("ending the socket waits for a fallback", async (t) => {
      const database = await newDatabase(t);
      const [client, other] = [
        await relayed(t, { ...config, database }),
        await plain(t, { database }),
      ];
      client.on("error", () => {});
      await other.query("CREATE TABLE t (n int)");
      await warm(client, (n) => `INSERT INTO t VALUES (${n}) RETURNING *`);
      await other.query("ALTER TABLE t ADD m int");
      const result = client.query("INSERT INTO t VALUES (99) RETURNING *");
      client.connection.stream.end();
      assert.deepEqual((await result).rows, [{ n: 99, m: null }]);
      await once(client.connection.stream, "close");
    });

    test("either side can end the connection in the middle of a prepared run", async (t) => {
      const other = await plain(t);
      const killed = await relayed(t, { ...config, pipeline: true });
      killed.on("error", () => {});
      await warmNap(killed);
      const ended = new Promise((resolve) => killed.on("end", resolve));
      const outcomes = Promise.allSettled([killed.query(nap(60)), killed.query(nap(0))]);
      await untilWaiting(other, killed, "PgSleep");
      await other.query("SELECT pg_terminate_backend($1)", [killed.processID]);
      const [running, waiting] = await outcomes;
      assert.deepEqual([running.reason.code, waiting.status], ["57P01", "rejected"]);
      await ended;

      const leaving = await relayed(t, config);
      await warmNap(leaving);
      await Promise.all([assert.rejects(leaving.query(nap(5)), /terminated/), leaving.end()]);
    });
  });
}

test("a certificate that cannot be verified is still refused", async (t) => {
  await assert.rejects(relayed(t, { ssl: true }), { code: "DEPTH_ZERO_SELF_SIGNED_CERT" });
});

test("a Unix socket is prepared", async (t) => {
  const { rows } = await (await plain(t)).query("SHOW unix_socket_directories");
  await assertWorks(await relayed(t, { host: rows[0].unix_socket_directories }));
});

test("a replication connection is left alone", async (t) => {
  const client = await relayed(t, { replication: "database" });
  const before = stats();
  for (let n = 0; n < 20; n++) assert.equal((await client.query(`SELECT ${n} AS n`)).rows[0].n, n);
  assert.deepEqual(stats(), before);
});

test("replies may come a byte at a time", async (t) => {
  const port = await serve(t, (near) => {
    const far = connect(Number(process.env.PGPORT), "127.0.0.1");
    near.pipe(far).pipe(near);
  });
  const client = await relayed(t, { port });
  const socket = client.connection.stream;
  const push = socket.push;
  socket.push = (chunk) =>
    chunk ? [...chunk].map((byte) => push(Buffer.of(byte))).at(-1) : push(null);
  await assertWorks(client);
  await client.end();
});

test("a server that is silent times out, and one that talks nonsense is an error", async (t) => {
  const silent = await serve(t, (socket) => socket.resume());
  await assert.rejects(
    relayed(t, { port: silent, connectionTimeoutMillis: 50 }),
    /timeout expired/,
  );
  const wrong = await serve(t, (socket) => socket.resume().write("R\0\0\0\0"));
  await assert.rejects(relayed(t, { port: wrong }), /^Error: pg-parameterize: /);
});

test("one pool is prepared, once however often it is attached, and no other is", async (t) => {
  const [pool, other] = [attach(attach(new Pool({ max: 3 }))), new Pool()];
  t.after(() => Promise.all([pool.end(), other.end()]));
  const before = stats();
  const numbers = Array.from({ length: 100 }, (_, n) => n);
  for (const each of [pool, other]) {
    const results = await Promise.all(numbers.map((n) => each.query(double(n))));
    assert.deepEqual(
      results.map(({ rows }) => rows[0].n / 2),
      numbers,
    );
  }
  const prepared = stats().preparedRuns - before.preparedRuns;
  assert.ok(prepared > 80, `${prepared}`);
  assert.equal(prepared + stats().simpleRuns - before.simpleRuns, 100);
});

test("the oldest known version of pg is prepared", async (t) => {
  const { Client } = require("pg-oldest");
  await assertWorks(await open(t, attach(new Client())));
  await assertWorks(await open(t, attach(new Client({ ssl: TLS }))));
});
