import { interleave } from "../../base/iterate.ts";
import { escapePlaceholders } from "../../base/json/placeholders.ts";
import type { Json } from "../../base/json/value.ts";
import type { Form } from "../read/form.ts";
import { kindsIn, kindsNamed, type TextKind } from "./kinds.ts";
import { numbersIn, textsIn } from "./prose.ts";

/** What an argument's name and description say that it takes. */
export interface DescribedValues {
  /** The likeliest first. */
  values: Json[];
  nearMisses: Json[];
}

const known = new WeakMap<Form, DescribedValues>();

export function describedValuesOf(form: Form): DescribedValues {
  const described = known.get(form) ?? readDescription(form);
  known.set(form, described);
  return described;
}

function readDescription({ type, name, description, role, members }: Form): DescribedValues {
  if (type === "integer" || type === "number") return { values: numbersIn(description), nearMisses: [] };
  if (type !== "string" || role || members) return { values: [], nearMisses: [] };
  const texts = textsIn(description).map(escapePlaceholders);
  const [named, told] = [kindsNamed(name), kindsIn(description)];
  const { values, nearMisses } = valuesOfKinds([...named.filter((kind) => told.includes(kind)), ...named, ...told]);
  // A keyword in another case, or between spaces, is the usual near miss.
  const respelled = texts.slice(0, 1).flatMap((text) => [text.toUpperCase(), text.toLowerCase(), ` ${text} `]);
  return { values: [...new Set([...texts, ...values])], nearMisses: [...nearMisses, ...respelled] };
}

export function valuesOfKinds(all: TextKind[]): DescribedValues {
  const kinds = [...new Set(all)];
  return {
    values: [...interleave(kinds.map(({ values }) => values))],
    nearMisses: [...interleave(kinds.map(({ nearMisses = [] }) => nearMisses))],
  };
}

/** Whether its name says that not just any text will do. */
export function isOfAKind({ name }: Form): boolean {
  return kindsNamed(name).some(({ values }) => values.length > 0);
}
