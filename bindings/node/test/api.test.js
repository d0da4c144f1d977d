const assert = require("node:assert/strict");
const { test } = require("node:test");
const api = require("pg-parameterize");
const { plain, relayed, warm } = require("./support");

test("text is parameterized, normalized and fingerprinted", () => {
  assert.deepEqual(api.parameterize("SELECT 42, 'é'"), {
    sql: "SELECT $1, $2",
    params: [
      { oid: 23, value: "42" },
      { oid: 0, value: "é" },
    ],
  });
  assert.deepEqual(api.parameterize("VACUUM"), { sql: "VACUUM", params: [], skipped: "utility" });
  assert.equal(api.normalize("ALTER ROLE ann PASSWORD 'hunter2'"), "ALTER ROLE ann PASSWORD $1");
  assert.equal(api.fingerprint("select 2"), "50fde20626009aba");
});

test("bad text is an error with its cause", () => {
  for (const call of [api.parameterize, api.normalize, api.fingerprint]) {
    const message = 'syntax error at or near "FORM"';
    assert.throws(() => call("SELECT * FORM t"), { message, code: "Syntax", position: 10 });
    assert.throws(() => call("SELECT 1\0"), { code: "NulByte" });
    assert.throws(() => call(`SELECT 1${" + 1".repeat(100_000)}`), { code: "Limit" });
    assert.throws(() => call(null), TypeError);
  }
});

test("a bad option or target is an error that names it", async (t) => {
  assert.throws(() => api.configure({ capasity: 1 }), /no option "capasity"/);
  assert.throws(() => api.configure({ capacity: -1 }), /capacity must be a whole number/);
  assert.throws(() => api.configure({ observe: "no" }), /observe must be true or false/);
  assert.throws(() => api.configure({ forbid: ["SELECT 1"] }), /forbid must be an array/);
  assert.throws(() => api.configure(), /must be an object/);
  assert.throws(() => api.attach({}), /a Pool or a Client/);
  const connected = await plain(t);
  assert.throws(() => api.attach(connected), /before the client connects/);
});

test("statements are listed with no values, and can be forbidden while running", async (t) => {
  t.after(() => api.configure({ eager: true }));
  const client = await relayed(t);
  const query = (n) => `SELECT relname FROM pg_class WHERE relname = 'secret${n}'`;
  await warm(client, query);
  const [statement] = api.statements();
  assert.equal(statement.text, "SELECT relname FROM pg_class WHERE relname = $1");
  assert.equal(statement.fingerprint, api.fingerprint(query(0)));
  assert.equal(statement.state, "prepared");
  assert.equal(statement.preparedRuns, api.stats().preparedRuns);
  for (const times of [statement, api.stats()]) assert.ok(times.savedMs > 0 && times.spentMs > 0);

  api.configure({ eager: true, forbid: [statement.fingerprint] });
  await client.query(query(1));
  assert.equal(api.stats().preparedRuns, statement.preparedRuns);
  assert.equal(api.stats().reasons.forbidden, 1);
});

test("comments can be dropped", async (t) => {
  t.after(() => api.configure({ eager: true }));
  api.configure({ eager: true, dropComments: true });
  await warm(await relayed(t), (n) => `SELECT ${n} /* trace ${n} */`);
});
