// The requests that a server takes besides calls and reads: completions, calls as tasks, and the lists of its extensions.

import { type JsonObject, member } from "../../base/json/value.ts";
import { firstArguments } from "../calls/arguments.ts";
import type { Search } from "../context.ts";
import type { Rounds } from "../conversation/rounds.ts";
import { compareTwice, withLastCall } from "../conversation/sending.ts";
import type { Engine } from "../engine/engine.ts";
import { EXTENSION_LISTS } from "../methods.ts";
import { needsTask, type Operation } from "../operations.ts";
import { once, type Strategy } from "../scheduler.ts";

const NO_SUCH_VALUE = "zzz";

export function otherMethods(search: Search, rounds: Rounds): Strategy[] {
  // The first revision has completions, but no capability for them.
  const completes =
    rounds.doAllDeclare("completions") ||
    search.liveColumns.every(({ server }) => server?.protocolVersion === "2024-11-05");
  return [
    rounds.strategyOf({
      name: "the completions",
      share: 2,
      explores: ["completions"],
      isFor: ({ kind, takesArguments }) => completes && kind !== undefined && takesArguments,
      visit: (operation, engine) => complete(operation, engine, search),
    }),
    rounds.strategyOf({
      name: "the tasks",
      share: 2,
      explores: ["tasks"],
      followsSamples: true,
      isFor: ({ entries }) =>
        entries.every(({ execution }) => /optional|required/.test(`${member(execution, "taskSupport")}`)),
      async visit(operation, engine) {
        // One that must be a task is always called as one.
        if (needsTask(operation)) return;
        for (const sample of rounds.samples(operation))
          await compareTwice(withLastCall(sample, { sentAs: "task" }), engine, search);
      },
    }),
    {
      name: "the extensions' lists",
      share: () => rounds.shareOf(2),
      tasks: Object.entries(EXTENSION_LISTS).map(([extension, key]) =>
        once(
          () => rounds.doAllDeclare("extensions", extension),
          async (engine) => {
            const input = { arguments: {}, compare: { unordered: [`$.${key}`], ignore: ["$.nextCursor"] } };
            const calls = [{ ...search.callOf(`${key}/list`), input }];
            await compareTwice({ ...search.vocabulary.contents, calls }, engine, search);
            rounds.noteExplored([`extensions.${extension}`]);
          },
        ),
      ),
    },
  ];
}

/** Each argument from nothing, from the start of a value that was offered, and from what none begins with. */
async function complete(operation: Operation, engine: Engine, search: Search): Promise<void> {
  const { contents, names } = search.vocabulary;
  const given: JsonObject = { ...firstArguments(operation, names) };
  async function offered(completionOf: string, value: string): Promise<string | undefined> {
    const calls = [{ operation, input: { arguments: { ...given, [completionOf]: value } }, sentAs: { completionOf } }];
    const { cells } = await compareTwice({ ...contents, calls }, engine, search);
    const results = [...cells.values()].map(({ answer }) => answer?.steps[0]?.result);
    return results.flatMap((one) => member(member(one, "completion"), "values")).find((one) => typeof one === "string");
  }
  for (const name of new Set(operation.space.shape.forms.flatMap(({ properties }) => [...properties.keys()]))) {
    const whole = await offered(name, "");
    const [first = "a", second = ""] = whole ?? "";
    for (const value of new Set([first.toLowerCase(), first.toUpperCase(), second, whole ?? "", NO_SUCH_VALUE]))
      if (value !== "") await offered(name, value);
    // What a later argument is offered may depend on this one.
    if (whole !== undefined) given[name] = whole;
  }
}
