// All that this package knows about the inside of node-postgres.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Duplex } from "node:stream";
import { insertRelay } from "./socket";

/** The driver's `Connection`, or its prototype. */
export interface Connection {
  stream: unknown;
  /** Writes the start-up packet. By then `stream` is the encrypted one, if TLS is used. */
  startup(settings: { replication?: string }): void;
}

/** Marks a socket that has a relay, for every copy of this package. */
const HAS_RELAY = Symbol.for("pg-parameterize.hasRelay");
/** Before 8.9 the driver sends Flush with each query that has parameters, and that passes through. */
const KNOWN = { major: 8, oldestMinor: 9 };

const said = new Set<string>();

export function sayOnce(message: string): void {
  if (said.has(message)) return;
  said.add(message);
  process.emitWarning(message, "PgParameterizeWarning");
}

/** The version of `pg`, if this is the file that defines its `Connection`. */
export function versionAt(filename: string): string | undefined {
  if (!/[\\/]lib[\\/]connection\.js$/.test(filename)) return undefined;
  try {
    const manifest = JSON.parse(readFileSync(join(dirname(filename), "../package.json"), "utf8"));
    return manifest.name === "pg" ? String(manifest.version) : undefined;
  } catch {
    // It is some other program's file of that name.
    return undefined;
  }
}

/** Says so if it is not. */
export function isKnown(version: string): boolean {
  const [major, minor] = version.split(".").map(Number);
  if (major === KNOWN.major && minor >= KNOWN.oldestMinor) return true;
  const known = `${KNOWN.major}.${KNOWN.oldestMinor} to ${KNOWN.major}.x`;
  sayOnce(`pg-parameterize knows pg ${known}, so it leaves the clients of pg ${version} alone`);
  return false;
}

/** Makes a connection, or all those of a prototype, start up with a relay in the socket. */
export function hook(connection: Connection): void {
  const startup = connection.startup;
  connection.startup = function (this: Connection, settings) {
    // A replication connection refuses prepared statements.
    if (!settings.replication || /^(0|f|n|of)/i.test(settings.replication)) relay(this.stream);
    return startup.call(this, settings);
  };
}

function relay(stream: unknown): void {
  if (!(stream instanceof Duplex) || stream._write === Duplex.prototype._write) {
    sayOnce("pg-parameterize leaves a client alone whose `stream` is not a Node.js socket");
  } else if (!(HAS_RELAY in stream)) {
    Object.defineProperty(stream, HAS_RELAY, { value: true });
    insertRelay(stream);
  }
}
