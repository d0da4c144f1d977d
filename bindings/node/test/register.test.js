// The packed package, installed outside the checkout, in applications that do not know of it.
const assert = require("node:assert/strict");
const { execFileSync, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { after, before, test } = require("node:test");

const home = fs.mkdtempSync(join(tmpdir(), "pg-parameterize-"));
const REQUIRE = ["--require", "pg-parameterize/register"];
const IMPORT = ["--import", "pg-parameterize/register"];

/** Prints whether the server ran a prepared statement. */
const WORK = `async function work(client) {
  await client.connect();
  for (let n = 0; n < 20; n++) await client.query("SELECT $1::int", [n]);
  const { rowCount } = await client.query("SELECT FROM pg_prepared_statements");
  await client.end();
  console.log(rowCount > 0);
}`;

before(() => {
  const npm = (cwd, ...words) => execFileSync("npm", [...words, "--silent"], { cwd }).toString();
  const tarball = npm(join(__dirname, ".."), "pack", "--pack-destination", home).trim();
  npm(home, "install", "--offline", "--prefix", home, `./${tarball}`);
  const modules = join(__dirname, "../node_modules");
  for (const name of fs
    .readdirSync(modules)
    .filter((name) => /^(pg|postgres|split2|xtend)/.test(name))) {
    fs.cpSync(join(modules, name), join(home, "node_modules", name), { recursive: true });
  }
  const future = join(home, "node_modules/pg-future");
  fs.cpSync(join(modules, "pg"), future, { recursive: true });
  fs.writeFileSync(join(future, "package.json"), '{"name":"pg","version":"9.0.0","main":"lib"}');
});
after(() => fs.rmSync(home, { recursive: true }));

function node(flags, file, source, options = '{"eager": true}') {
  fs.writeFileSync(join(home, file), `${source}\n${WORK}`);
  const env = { ...process.env, PG_PARAMETERIZE_OPTIONS: options };
  return spawnSync(process.execPath, [...flags, file], { cwd: home, env, encoding: "utf8" });
}

function assertPrints({ status, stdout, stderr }, expected, warning) {
  assert.deepEqual([status, stdout.trim().split("\n")], [0, expected], stderr);
  if (warning) assert.equal(stderr.split(warning).length, 2, stderr);
  else assert.equal(stderr, "");
}

const COMMON_JS = 'work(new (require("pg").Client)())';

test("either flag reaches either kind of module, and nothing else does", () => {
  const module = 'import pg from "pg"; work(new pg.Client())';
  for (const flags of [REQUIRE, IMPORT]) {
    assertPrints(node(flags, "app.cjs", COMMON_JS), ["true"]);
    assertPrints(node(flags, "app.mjs", module), ["true"]);
  }
  assertPrints(node([], "app.cjs", `require("pg-parameterize"); ${COMMON_JS}`), ["false"]);
});

test("it reaches a driver that was loaded first, and a second copy", () => {
  const source = `require("pg"); require("pg-parameterize/register");
    ${COMMON_JS}.then(() => work(new (require("pg-oldest").Client)()))`;
  assertPrints(node([], "app.cjs", source), ["true", "true"]);
});

test("worker threads are prepared, share the counters, and may be stopped at any time", () => {
  const source = `import { Worker, isMainThread, workerData, parentPort } from "node:worker_threads";
    import { once } from "node:events";
    import pg from "pg";
    import { stats } from "pg-parameterize";
    if (isMainThread) {
      const start = (workerData) => new Worker(new URL(import.meta.url), { workerData });
      const endless = start("endless");
      await once(endless, "message");
      await endless.terminate();
      const before = stats().preparedRuns;
      await Promise.all([once(start(), "exit"), once(start(), "exit")]);
      console.log(before > 0 && stats().preparedRuns > before + 20);
    } else if (workerData) {
      const pool = new pg.Pool();
      for (let n = 0; ; n++) {
        await pool.query("SELECT $1::int", [n]);
        if (n === 30) parentPort.postMessage("");
      }
    } else {
      await work(new pg.Client());
    }`;
  for (const flags of [REQUIRE, IMPORT]) {
    assertPrints(node(flags, "app.mjs", source), ["true", "true", "true"]);
  }
});

test("a version of pg that is not known is left alone, and that is said once", () => {
  const twice = (client) => `const { Client } = require("pg-future");
    work(${client}).then(() => work(${client}))`;
  const attached = twice('require("pg-parameterize").attach(new Client())');
  for (const [flags, source] of [
    [REQUIRE, twice("new Client()")],
    [[], attached],
    [REQUIRE, attached],
  ]) {
    assertPrints(node(flags, "app.cjs", source), ["false", "false"], "pg 9.0.0 alone");
  }
});

test("on a platform with no build the application still runs", () => {
  const source = `Object.defineProperty(process, "arch", { value: "other" });
    require("pg-parameterize/register"); ${COMMON_JS}`;
  assertPrints(node([], "app.cjs", source), ["false"], "no build that loads");
});

test("the environment's options are followed, and bad ones stop the start", () => {
  assertPrints(node(REQUIRE, "app.cjs", COMMON_JS, '{"eager": true, "observe": true}'), ["false"]);
  for (const options of ["observe", '{"observ": true}']) {
    const { status, stderr } = node(REQUIRE, "app.cjs", COMMON_JS, options);
    assert.equal(status, 1);
    assert.match(stderr, /PG_PARAMETERIZE_OPTIONS must be a JSON object of options/);
  }
});
