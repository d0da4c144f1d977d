// The settings, from code or from the environment.

import { addon } from "./native";

/** The settings of the whole process. The bounds apply to each connection. */
export interface Options {
  /** The most statements to keep prepared. The default is 512, and 0 turns preparing off. */
  capacity?: number;
  /** The most memory that they may take in the server. The default is 16 MiB. */
  maxServerBytes?: number;
  /** A longer query is sent as it came. The default is 24 KiB. */
  maxQueryBytes?: number;
  /** Sends everything unchanged, and only estimates what preparing would save and cost. */
  observe?: boolean;
  /** Prepares whatever is exact as soon as it repeats, whether or not that pays. For tests. */
  eager?: boolean;
  /** Lets queries that differ only in a comment, such as a trace ID, share a statement. */
  dropComments?: boolean;
  /** The fingerprints of statements never to prepare. */
  forbid?: readonly string[];
}

interface Kind {
  description: string;
  accepts(value: unknown): boolean;
}

const COUNT: Kind = {
  description: "a whole number from 0 to 4294967295",
  accepts: (value) => typeof value === "number" && value === value >>> 0,
};
const SWITCH: Kind = {
  description: "true or false",
  accepts: (value) => typeof value === "boolean",
};
const FINGERPRINTS: Kind = {
  description: "an array of fingerprints, each of 16 hexadecimal digits",
  accepts: (value) =>
    Array.isArray(value) &&
    value.every((item) => typeof item === "string" && /^[0-9a-f]{16}$/i.test(item)),
};
const KINDS: Record<keyof Options, Kind> = {
  capacity: COUNT,
  maxServerBytes: COUNT,
  maxQueryBytes: COUNT,
  observe: SWITCH,
  eager: SWITCH,
  dropComments: SWITCH,
  forbid: FINGERPRINTS,
};

const VARIABLE = "PG_PARAMETERIZE_OPTIONS";

/**
 * Replaces all the settings, in every thread. One that is left out returns to its default. Open
 * connections follow from their next query on.
 */
export function configure(options: Options): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new TypeError("the options must be an object");
  }
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(KINDS, name)) {
      const names = Object.keys(KINDS).join(", ");
      throw new TypeError(`there is no option ${JSON.stringify(name)}; the options are ${names}`);
    }
    const kind = KINDS[name as keyof Options];
    if (value !== undefined && !kind.accepts(value)) {
      throw new TypeError(`the option ${name} must be ${kind.description}`);
    }
  }
  addon().configure(options);
}

/** Takes the settings from the environment, unless some thread has set them already. */
export function configureFromEnvironment(): void {
  const json = process.env[VARIABLE];
  if (!json || addon().isConfigured()) return;
  try {
    configure(JSON.parse(json));
  } catch (cause) {
    throw new Error(`${VARIABLE} must be a JSON object of options: ${cause}`, { cause });
  }
}
