// The node-postgres side of scripts/bench-drivers, which describes the exchange.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

// The benchmark installs the packed package elsewhere, and runs this there.
const require = createRequire(`${process.cwd()}/`);
const [mode, connectionString, count, sql] = process.argv.slice(2);
const relay = mode === "relayed" ? require("pg-parameterize") : undefined;
const { Client } = require("pg");

const clients = Array.from({ length: Number(count) }, () => new Client({ connectionString }));
await Promise.all(clients.map((client) => (relay?.attach(client) ?? client).connect()));

/** @type {(client: import("pg").Client, deadline: number) => Promise<number>} */
async function work(client, deadline) {
  let queries = 0;
  for (; performance.now() < deadline; queries++) {
    const id = 1 + Math.floor(Math.random() * 1_000_000);
    const { rows } = await client.query(sql, [id]);
    if (rows[0].aid !== id) throw new Error(`a wrong row for ${id}`);
  }
  return queries;
}

for await (const seconds of createInterface(process.stdin)) {
  const deadline = performance.now() + Number(seconds) * 1000;
  const counts = await Promise.all(clients.map((client) => work(client, deadline)));
  const queries = counts.reduce((sum, count) => sum + count);
  console.log(queries, relay?.stats().preparedRuns ?? 0);
}
await Promise.all(clients.map((client) => client.end()));
