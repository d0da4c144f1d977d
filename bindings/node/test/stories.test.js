// Stories in which the database changes under a statement that is already prepared. Each is played
// with and without the package, and must end the same way.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { newDatabase, outcome, plain, relayed, untilWaiting, warm } = require("./support");

const MOMENT = (n) => `2024-01-${n} 12:34:56+05`;
const ONE_ROW = "CREATE TABLE t AS SELECT 1 AS c";
const LOOKUP = "SELECT * FROM t WHERE c < $1";

/** The set-up, a statement, its value for each run, and a change that alters what it does. */
const STORIES = {
  "a date becomes a timestamp": [
    "CREATE TABLE t (c date)",
    "INSERT INTO t VALUES ($1) RETURNING c::text",
    MOMENT,
    "ALTER TABLE t ALTER c TYPE timestamp",
  ],
  "an integer becomes text": [
    "CREATE TABLE t (c int)",
    "INSERT INTO t VALUES ($1) RETURNING c::text",
    (n) => `00${n}`,
    "ALTER TABLE t ALTER c TYPE text",
  ],
  "a column is added": [ONE_ROW, LOOKUP, String, "ALTER TABLE t ADD d int DEFAULT 7"],
  "the table is swapped": [
    ONE_ROW,
    LOOKUP,
    String,
    "ALTER TABLE t RENAME TO old; CREATE TABLE t AS SELECT 0 AS c",
  ],
  "the table is dropped": [ONE_ROW, LOOKUP, String, "DROP TABLE t"],
  "a new table shadows it": [ONE_ROW, LOOKUP, String, "CREATE TABLE first.t AS SELECT 0 AS c"],
  "a new function suits the call better": [
    "CREATE TABLE t AS SELECT 'A'::varchar AS c",
    "SELECT lower(c) FROM t WHERE length(c) < $1",
    String,
    "CREATE FUNCTION lower(varchar) RETURNS text LANGUAGE sql RETURN 'mine'",
  ],
  "two labels of an enum change places": [
    "CREATE TYPE e AS ENUM ('a', 'b'); CREATE TABLE t AS SELECT 1 AS n, 'a'::e AS c",
    "SELECT n FROM t WHERE c = 'a' AND n < $1",
    String,
    "ALTER TYPE e RENAME VALUE 'a' TO 'x'; ALTER TYPE e RENAME VALUE 'b' TO 'a'",
  ],
};

const FORMS = {
  "with a literal": (sql, value) => ({ text: sql.replace("$1", `'${value}'`) }),
  "with a parameter": (sql, value) => ({ text: sql, values: [value] }),
};

/** Each makes the change at another moment, and returns the outcome of the next query. */
const TIMINGS = {
  async "between queries"(client, migrator, change, query) {
    await migrator.query(change);
    return outcome(client, query);
  },
  async "inside the client's transaction"(client, migrator, change, query) {
    await client.query("BEGIN; SELECT 1");
    await migrator.query(change);
    return outcome(client, query);
  },
  async "while the query waits for a lock"(client, migrator, change, query, watcher) {
    await migrator.query("BEGIN; LOCK t");
    const waiting = outcome(client, query);
    await untilWaiting(watcher, client, "relation");
    await migrator.query(`${change}; COMMIT`);
    return waiting;
  },
};

/** Returns all that the client is told after the change. */
async function play(t, connect, database, [setUp, sql, value, change], form, timing) {
  const config = { database, options: "-c search_path=first,second" };
  const [client, migrator] = [await connect(t, config), await plain(t, config)];
  const watcher = await plain(t);
  await migrator.query(`DROP SCHEMA IF EXISTS first, second CASCADE; CREATE SCHEMA second;
    ${setUp}; CREATE SCHEMA first`);
  const query = (n) => form(sql, value(n));
  if (connect === relayed) await warm(client, query);
  const told = [await timing(client, migrator, change, query(21), watcher)];
  for (const n of [22, 23, 24]) told.push(await outcome(client, query(n)));
  told.push(await outcome(client, { text: "COMMIT" }), await outcome(client, query(25)));
  await Promise.all([client, migrator, watcher].map((each) => each.end()));
  return told;
}

for (const [formName, form] of Object.entries(FORMS)) {
  test(`a change of schema does not show in a query ${formName}`, async (t) => {
    const database = await newDatabase(t);
    for (const [storyName, story] of Object.entries(STORIES)) {
      for (const [timingName, timing] of Object.entries(TIMINGS)) {
        const name = `${storyName} ${timingName}`;
        // The comment makes it a new statement, of which the relay has no verdict yet.
        const named = (sql, value) => form(`/* ${name} */ ${sql}`, value);
        const expected = await play(t, plain, database, story, named, timing);
        assert.deepEqual(await play(t, relayed, database, story, named, timing), expected, name);
      }
    }
  });
}
