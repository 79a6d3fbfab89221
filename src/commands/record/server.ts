import { escapePlaceholders } from "../../base/json/placeholders.ts";
import { implementationFromFlag } from "../../config/server-flag.ts";
import { withUpstreams } from "../../config/upstreams.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import { type Project, selectColumns } from "../common/project.ts";

const ID = "server";
const HOW = "Write `record --out FILE -- COMMAND…`, or `record --out FILE -i ID`.";

/** The one server to record. Throws a `UsageError`. */
export function serverToRecord(project: Project, command: string[], wanted: string[] | undefined): Implementation {
  const { implementations } = project.registry;
  if (command.length > 0 && wanted) {
    throw new UsageError({ message: "record is given both a command and an implementation.", fix: HOW });
  }
  if (command.length > 0) return withUpstreams(fromCommand(command, project.cwd), project.registry.upstreams);
  if (!wanted && implementations.length !== 1) {
    throw new UsageError({ message: "record is not told which server to record.", fix: HOW });
  }
  // An entry with several revisions is one server, and the host chooses among them.
  const [first, ...others] = selectColumns(implementations, wanted);
  if (first?.role === "server" && others.every(({ entryId }) => entryId === first.entryId)) return first;
  throw new UsageError({ message: "record takes one server.", fix: "Name one with -i." });
}

/** It runs as it would have under the host: in its folder, with its whole environment. */
function fromCommand([file = "", ...args]: string[], cwd: string): Implementation {
  if (args.length === 0 && /^https?:\/\//i.test(file)) return implementationFromFlag(`${ID}=${file}`, cwd);
  const asText = (word: string): string =>
    escapePlaceholders(word).replace(/\$(\$\{(?:sandbox|upstream(?:\.[\w-]+)?)\})/g, "$1");
  const entry = implementationFromFlag(`${ID}=${ID}`, cwd);
  return { ...entry, command: asText(file), args: args.map(asText), inheritEnv: true };
}
