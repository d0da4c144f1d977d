// The statements that judge the relay itself, sent by node-postgres with and without the package.
const assert = require("node:assert/strict");
const { readdirSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { test } = require("node:test");
const { stats } = require("pg-parameterize");
const { newDatabase, outcome, plain, relayed } = require("./support");

const DATA = join(__dirname, "../../../tests/data");
const read = (file) => readFileSync(join(DATA, file), "utf8");
const lines = (file) => read(file).trim().split("\n");

/** Returns a function that sends a query to two new databases, and checks that they answer alike. */
async function pair(t, queryMode) {
  const clients = [];
  for (const connect of [plain, relayed]) {
    const database = await newDatabase(t);
    await (await plain(t, { database })).query(read("schema.sql"));
    clients.push(await connect(t, { database }));
  }
  return async (sql) => {
    const query = { text: sql, queryMode };
    const [expected, got] = await Promise.all(clients.map((each) => outcome(each, query)));
    assert.deepEqual(got, expected, sql);
  };
}

for (const queryMode of ["simple", "extended"]) {
  test(`the cases that break naive rewriting look the same in ${queryMode} mode`, async (t) => {
    const both = await pair(t, queryMode);
    const before = stats().preparedRuns;
    const cases = lines("cases.jsonl").map((line) => JSON.parse(line));
    for (const { sql } of cases.filter(({ kind }) => !kind.startsWith("residual"))) {
      for (let run = 0; run < 4; run++) {
        for (const step of ["BEGIN", sql, "ROLLBACK"]) await both(step);
      }
    }
    assert.ok(stats().preparedRuns > before + 200, JSON.stringify(stats()));
  });
}

test("the faults that were reported of similar tools do not occur", async (t) => {
  const before = stats().preparedRuns;
  for (const file of readdirSync(join(DATA, "reports"))) {
    await t.test(file, async (t) => {
      const both = await pair(t, "simple");
      for (const line of lines(`reports/${file}`).filter((line) => !line.startsWith("--"))) {
        const runs = line.startsWith("SELECT") && !line.includes("pg_sleep") ? 4 : 1;
        for (let run = 0; run < runs; run++) await both(line.replaceAll("\\;", ";"));
      }
    });
  }
  assert.ok(stats().preparedRuns > before + 20, JSON.stringify(stats()));
});
