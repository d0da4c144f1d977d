// `node --require pg-parameterize/register` hooks every copy of node-postgres in the process.

import Module from "node:module";
import { hook, isKnown, sayOnce, versionAt } from "./driver";
import { addon } from "./native";
import { configureFromEnvironment } from "./options";

/** Node calls this method to run each CommonJS file, also one that an ES module imports. */
interface Loadable extends NodeJS.Module {
  load(filename: string): void;
}

function hookIfDriver(module: NodeJS.Module): void {
  const version = versionAt(module.filename);
  if (version !== undefined && isKnown(version)) hook(module.exports.prototype);
}

function register(): void {
  try {
    addon();
  } catch (error) {
    // The application works without this package, so it must start.
    sayOnce(`${(error as Error).message}, so it leaves every client alone`);
    return;
  }
  configureFromEnvironment();
  for (const module of Object.values(require.cache)) {
    if (module?.loaded) hookIfDriver(module);
  }
  const prototype = Module.prototype as Loadable;
  const load = prototype.load;
  prototype.load = function (this: Loadable, ...args) {
    load.apply(this, args);
    hookIfDriver(this);
  };
}

register();
