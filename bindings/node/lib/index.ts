// The package's API.

import { type Connection, hook, isKnown, sayOnce, versionAt } from "./driver";
import { addon, type Parameterized, type Statement, type Stats } from "./native";
import { configureFromEnvironment } from "./options";

export type { Param, Parameterized, Statement, Stats } from "./native";
export { configure, type Options } from "./options";

/** What `attach` takes: a `Pool` or a `Client` of node-postgres. */
export interface PoolOrClient {
  connect: unknown;
  query: unknown;
}

interface Client {
  /** A client of pg-native has none. */
  connection?: Connection & { _connecting?: boolean };
}

interface Pool {
  Client: new (...args: unknown[]) => Client;
}

/**
 * Makes one pool, or one client that has not connected yet, run its repeated queries as prepared
 * statements. A pool's connections that are already open stay as they are. Returns its argument.
 */
export function attach<T extends PoolOrClient>(poolOrClient: T): T {
  const target = poolOrClient as (T & Client & Partial<Pool>) | undefined;
  if (typeof target?.connect !== "function" || typeof target.query !== "function") {
    throw new TypeError("attach takes a Pool or a Client of node-postgres");
  }
  if (target.connection?._connecting) {
    throw new Error("attach must be called before the client connects");
  }
  // A build that does not load must fail here, and not in the middle of connecting.
  addon();
  configureFromEnvironment();
  if (target.Client) {
    target.Client = class extends target.Client {
      constructor(...args: unknown[]) {
        super(...args);
        attachToClient(this);
      }
    };
  } else {
    attachToClient(target);
  }
  return poolOrClient;
}

/** Whether each class of connection is of a version that this package knows. */
const verdicts = new WeakMap<object, boolean>();

function attachToClient({ connection }: Client): void {
  if (typeof connection?.startup !== "function") {
    sayOnce("pg-parameterize leaves a client alone that is not the JavaScript one of pg");
    return;
  }
  const type = connection.constructor;
  if (!verdicts.has(type)) {
    const module = Object.values(require.cache).find((module) => module?.exports === type);
    // A driver that is bundled into the application has no version to read.
    const version = module && versionAt(module.filename);
    verdicts.set(type, version === undefined || isKnown(version));
  }
  if (verdicts.get(type)) hook(connection);
}

/** The counters so far, for all the connections and threads of the process. */
export function stats(): Stats {
  return addon().stats();
}

/** The statements that have repeated, with the most runs first. */
export function statements(): Statement[] {
  return addon().statements();
}

/**
 * Turns every literal that is safe to lift into a parameter. Like the next two functions, it throws
 * an `Error` with a `position`, in characters from 1, if the text is not valid SQL.
 */
export function parameterize(sql: string): Parameterized {
  return addon().parameterize(text(sql));
}

/** Replaces every value with `$n`. The result is for logs and statistics, and not for running. */
export function normalize(sql: string): string {
  return addon().normalize(text(sql));
}

/** A digest of the statement's structure as 16 hexadecimal digits, equal to libpg_query's. */
export function fingerprint(sql: string): string {
  return addon().fingerprint(text(sql));
}

function text(sql: unknown): string {
  if (typeof sql !== "string") throw new TypeError(`the SQL must be a string, not ${typeof sql}`);
  return sql;
}
