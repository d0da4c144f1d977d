// Loads the addon, and declares what ../src gives.

import type { Options } from "./options";

/** One bind value. */
export interface Param {
  /** The type to declare. It is 0 for a string, whose type the server infers. */
  oid: number;
  /** The value in text format. */
  value: string;
}

/** A statement as `$n` text and bind values. */
export interface Parameterized {
  sql: string;
  params: Param[];
  /** If there is a reason, send the original as it is. */
  skipped?: string;
}

/** The counters of the whole process. A client's own named statements are not counted. */
export interface Stats {
  /** Queries that ran as prepared statements. */
  preparedRuns: number;
  /** Queries sent as they came, fallbacks included. */
  simpleRuns: number;
  /** Statements that the server has prepared. */
  prepares: number;
  /** Queries sent as they came after an attempt to bind them. */
  fallbacks: number;
  /** The server's time that prepared runs have saved. */
  savedMs: number;
  /** The server's time that preparing has cost. */
  spentMs: number;
  /** The simple runs, for each reason that has occurred. */
  reasons: Record<string, number>;
}

/** One statement that has repeated. It holds no values. */
export interface Statement {
  /** Its text, with `$n` for every value. */
  text: string;
  /** What the option `forbid` takes. */
  fingerprint: string;
  state: "warming" | "prepared" | "simple";
  /** Why it stays simple, if it does. */
  reason?: string;
  simpleRuns: number;
  preparedRuns: number;
  meanSimpleMs?: number;
  meanPreparedMs?: number;
  /** The server's time that its prepared runs have saved. */
  savedMs: number;
  /** The server's time that preparing it has cost. */
  spentMs: number;
}

export interface Relay {
  send(bytes: Uint8Array): number;
  receive(bytes: Uint8Array): number;
  serverLength(): number;
  takeForServer(buffer: Uint8Array): void;
  takeForClient(buffer: Uint8Array): void;
  windDown(): number | null;
  close(): void;
}

interface Addon {
  Relay: new () => Relay;
  configure(options: Options): void;
  isConfigured(): boolean;
  stats(): Stats;
  statements(): Statement[];
  parameterize(sql: string): Parameterized;
  normalize(sql: string): string;
  fingerprint(sql: string): string;
}

function load(): Addon {
  const platform = `${process.platform}-${process.arch}`;
  try {
    return require(`./${platform}.node`);
  } catch (cause) {
    const problem = String(cause).split("\n")[0];
    throw new Error(`pg-parameterize has no build that loads on ${platform} (${problem})`, {
      cause,
    });
  }
}

let loaded: Addon | undefined;

export function addon(): Addon {
  loaded ??= load();
  return loaded;
}
