// Works on the tickets with node-postgres, and prints all that comes back. Its argument is the mode.
const { Client, escapeLiteral } = require("pg");

const STAGES = ["new", "open", "held", "done", "void"];
const client = new Client();

function literal(value) {
  if (Buffer.isBuffer(value)) return `'\\x${value.toString("hex")}'`;
  return typeof value === "string" ? escapeLiteral(value) : String(value);
}

const send = {
  simple: (sql, values) => client.query(sql.replace(/\$(\d+)/g, (_, n) => literal(values[n - 1]))),
  unnamed: (sql, values) => client.query(sql, values),
}[process.argv[2]];

async function run(sql, ...values) {
  try {
    const { command, rowCount, fields, rows } = await send(sql, values);
    console.log(JSON.stringify([command, rowCount, fields.map((field) => field.name), rows]));
  } catch (error) {
    console.log(error.code, error.message);
  }
}

async function main() {
  await client.connect();
  for (let n = 1; n <= 200; n++) {
    const title = n % 7 === 0 ? null : `it's \\ ${n}`;
    const due = `2024-01-${1 + (n % 28)}`;
    const row = [n, title, STAGES[n % 5], (n - 50) / 4, due, Buffer.from([n, 0]), n % 2 === 0];
    await run("INSERT INTO tickets VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING *", ...row);
    const ids = Array.from({ length: 1 + (n % 4) }, (_, index) => n + index);
    const list = ids.map((_, index) => `$${index + 1}`).join(", ");
    await run(`SELECT * FROM tickets WHERE id IN (${list}) ORDER BY id`, ...ids);
    await client.query("BEGIN");
    await run("UPDATE tickets SET stage = $1 WHERE id = $2 RETURNING stage", STAGES[n % 3], n);
    // Every fiftieth of these divides by zero.
    await run("SELECT price / $1 FROM tickets WHERE id = $2", n % 50, n);
    await client.query("COMMIT");
  }
  await client.end();
}

main();
