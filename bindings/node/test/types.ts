// `npm run lint` checks that the package's types suit those of node-postgres.
import { Client, Pool } from "pg";
import { attach, configure, parameterize, statements } from "../lib";

export const pool: Pool = attach(new Pool());
export const client: Client = attach(new Client());
export const values: string[] = parameterize("SELECT 1").params.map((param) => param.value);
configure({ forbid: statements().map((statement) => statement.fingerprint) });
// @ts-expect-error: there is no such option.
configure({ capasity: 1 });
// @ts-expect-error: settings are not a pool.
attach({ host: "localhost" });
