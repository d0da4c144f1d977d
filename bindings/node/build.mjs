// Builds the addon with Cargo and copies it into dist, beside any that are there for other
// platforms. With `--built FOLDER` it takes the one that Cargo has already built in that folder.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const here = fileURLToPath(new URL(".", import.meta.url));
const root = join(here, "../..");

/** @returns {string} The folder that holds the result. */
function build() {
  const target = resolve(process.env.CARGO_TARGET_DIR ?? join(root, "target"));
  const options = ["--release", "--locked", "--target-dir", target];
  execFileSync("cargo", ["build", ...options], { cwd: here, stdio: "inherit" });
  return join(target, "release");
}

/** @type {Partial<Record<NodeJS.Platform, string>>} */
const LIBRARIES = { darwin: "libpg_parameterize_node.dylib", win32: "pg_parameterize_node.dll" };
const library = LIBRARIES[process.platform] ?? "libpg_parameterize_node.so";
const { values } = parseArgs({ options: { built: { type: "string" } } });
const addon = join(here, "dist", `${process.platform}-${process.arch}.node`);

mkdirSync(join(here, "dist"), { recursive: true });
const source = join(values.built ?? build(), library);
// Writing over a library that is in use would crash the process that uses it.
rmSync(addon, { force: true });
copyFileSync(source, addon);
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  copyFileSync(join(root, licence), join(here, "dist", licence));
}
