// scripts/test-bindings starts a server, and names it in the environment.
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { setTimeout: sleep } = require("node:timers/promises");
const { Client } = require("pg");
const { attach, configure, stats } = require("pg-parameterize");

assert(process.env.CERTIFICATE, "run these tests with `npm test`");
configure({ eager: true });

const TLS = { ca: readFileSync(process.env.CERTIFICATE), servername: "localhost" };

/** Connects a client that is closed when the test ends. */
async function open(t, client) {
  t.after(() => client.end());
  await client.connect();
  return client;
}

const plain = (t, config) => open(t, new Client(config));
const relayed = (t, config) => open(t, attach(new Client(config)));

let databases = 0;

async function newDatabase(t) {
  const database = `test_${process.pid}_${databases++}`;
  await (await plain(t)).query(`CREATE DATABASE ${database}`);
  return database;
}

/** Repeats a query, with a new number each time, until it runs as a prepared statement. */
async function warm(client, query) {
  for (let n = 1; n < 20; n++) await client.query(query(n));
  const before = stats().preparedRuns;
  await client.query(query(20));
  assert.equal(stats().preparedRuns, before + 1, JSON.stringify(stats()));
}

async function until(condition) {
  const deadline = Date.now() + 30_000;
  while (!(await condition())) {
    assert(Date.now() < deadline, `it never came true: ${condition}`);
    await sleep(10);
  }
}

function untilWaiting(watcher, client, event) {
  const sql = "SELECT FROM pg_stat_activity WHERE pid = $1 AND wait_event = $2";
  return until(async () => (await watcher.query(sql, [client.processID, event])).rowCount > 0);
}

const AS_TEXT = { getTypeParser: () => String };
const FIRST_ADDED_OID = 16384;

/** All that the application is told, but for what differs between any two databases. */
async function outcome(client, query) {
  const notices = [];
  client.on("notice", ({ message }) => notices.push(message));
  try {
    const results = await client.query({ ...query, rowMode: "array", types: AS_TEXT });
    const column = ({ name, dataTypeID, dataTypeModifier }) => {
      return [name, Math.min(dataTypeID, FIRST_ADDED_OID), dataTypeModifier];
    };
    const told = ({ command, rowCount, rows, fields }) => [
      command,
      rowCount,
      rows,
      fields.map(column),
    ];
    return [[results].flat().map(told), notices];
  } catch ({ code, message, detail, hint, position, where }) {
    return [{ code, message, detail, hint, position, where }, notices];
  } finally {
    client.removeAllListeners("notice");
  }
}

module.exports = { TLS, newDatabase, open, outcome, plain, relayed, until, untilWaiting, warm };
