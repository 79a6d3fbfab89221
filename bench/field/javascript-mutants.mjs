// The mutants of a JavaScript or TypeScript file: a porter's habits, and Stryker's operators.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { nodeModulesWith } from "./packages.mjs";

const BOUNDS = { "<": "<=", "<=": "<", ">": ">=", ">=": ">" };
const isAbsent = (node) => node.type === "NullLiteral" || node.name === "undefined";
const isName = (node) => /^(Identifier|(Optional)?MemberExpression)$/.test(node.type);

/** Each is a habit, and the text that it puts in place of the node. */
function* habitsAt(path, textOf) {
  const { node } = path;
  const [left, right] = [node.left, node.right].map((side) => side && textOf(side));
  if (path.isBinaryExpression()) {
    if (/^[!=]==?$/.test(node.operator) && isAbsent(node.right)) {
      yield ["Falsy", `${node.operator[0] === "!" ? "!!" : "!"}(${left})`];
    }
    if (BOUNDS[node.operator]) yield ["OffByOne", `(${left}) ${BOUNDS[node.operator]} (${right})`];
    if (/^[+-]$/.test(node.operator) && node.right.value === 1) yield ["OffByOne", left];
  }
  if (path.isLogicalExpression() && node.operator !== "&&") {
    if (node.operator === "??") yield ["Falsy", `(${left}) || (${right})`];
    else if (/Literal$/.test(node.right.type)) yield ["Falsy", `(${left}) ?? (${right})`];
  }
  const isDefault = path.key === "right" && (/^(\?\?|\|\|)$/.test(path.parent.operator) || path.parentPath.isPattern());
  if (isDefault && path.isNumericLiteral()) yield ["Default", `${node.value + 1}`];
  if (isDefault && path.isBooleanLiteral()) yield ["Default", `${!node.value}`];
  if (isDefault && path.isStringLiteral()) yield ["Default", node.value ? '""' : "null"];
  if (path.key === "test" && isName(node)) yield ["Falsy", `${textOf(node)} != null`];

  if (path.isObjectExpression() && node.properties.length > 1) {
    for (const dropped of node.properties) {
      const kept = node.properties.filter((one) => one !== dropped).map(textOf);
      yield ["DroppedField", `{ ${kept.join(", ")} }`];
    }
  }
  if (path.isExpressionStatement()) {
    const { left: target, callee, arguments: args } = node.expression;
    const setsParameter = /^(set|append)$/.test(callee?.property?.name) && args[0]?.type === "StringLiteral";
    if (setsParameter || (target?.property && target.object.type !== "ThisExpression")) yield ["DroppedField", ""];
  }
  if (path.isStringLiteral() && /^utf-?8$/i.test(node.value)) yield ["Encoding", '"latin1"'];
  if (path.isRegExpLiteral()) {
    for (const flag of node.flags.match(/[gim]/g) ?? []) {
      yield ["Text", `/${node.pattern}/${node.flags.replace(flag, "")}`];
    }
  }

  if (!path.isCallExpression()) return;
  const [method, [first, second]] = [node.callee.property?.name, node.arguments];
  const object = method && textOf(node.callee.object);
  if (node.callee.name === "encodeURIComponent") yield ["Encoding", textOf(first)];
  if (/^trim/.test(method)) yield ["Trim", object];
  if (/^to(Lower|Upper)Case$/.test(method)) yield ["Text", object];
  if (/^(sort|toSorted|reverse)$/.test(method)) yield ["Sort", object];
  if (/^(slice|substring)$/.test(method) && second) {
    yield ["OffByOne", `(${object}).${method}(${textOf(first)}, (${textOf(second)}) - 1)`];
  }
}

/** Logging and the wording of errors. */
function isLeftOut(path, notServing) {
  const { node } = path;
  if (path.isFunction()) return notServing.includes((node.id ?? node.key ?? path.parent.id)?.name);
  if (path.isExpressionStatement()) return /^(console|logger)$/.test(node.expression.callee?.object?.name);
  return path.isThrowStatement() || (path.isNewExpression() && /Error$/.test(node.callee.name));
}

async function mutantsIn(name, content, notServing) {
  const folder = nodeModulesWith("stryker", "@stryker-mutator/instrumenter@9.6.1");
  const { Instrumenter } = await import(
    pathToFileURL(createRequire(`${folder}/`).resolve("@stryker-mutator/instrumenter"))
  );
  const textOf = ({ start, end }) => content.slice(start, end);
  const mutants = [];
  const places = new Map();
  const keyOf = ({ start, end }) => `${start.line}:${start.column}-${end.line}:${end.column}`;

  // Stryker shows every node to this function, which spares a second walk of the tree.
  function shouldIgnore(path) {
    if (isLeftOut(path, notServing)) return "left out";
    const scope = path.getFunctionParent()?.node.start;
    const isStatement = path.isBlockStatement() || path.isExpressionStatement();
    if (scope === undefined || !path.node.loc || !(isStatement || path.isExpression())) return;
    const place = { start: path.node.start, end: path.node.end, isStatement, scope };
    places.set(keyOf(path.node.loc), place);
    for (const [operator, replacement] of habitsAt(path, textOf)) mutants.push({ operator, replacement, ...place });
  }
  const silent = { debug() {}, info() {}, warn() {}, isDebugEnabled: () => false };
  // A part of a chain of `?.` cannot be marked on its own.
  const options = { plugins: null, excludedMutations: ["OptionalChaining"], ignorers: [{ shouldIgnore }] };
  const stryker = await new Instrumenter(silent).instrument([{ name, content, mutate: true }], options);

  for (const { status, location, mutatorName, replacement } of stryker.mutants) {
    const [start, end] = [location.start, location.end].map(({ line, column }) => ({ line: line + 1, column }));
    const place = places.get(keyOf({ start, end }));
    if (place && status !== "Ignored") mutants.push({ operator: mutatorName, replacement, ...place });
  }
  return mutants;
}

/** In a bundle, a comment names the file that each part came from. `bundled` matches the names of those to mutate. */
export async function javascriptMutants(name, text, notServing, bundled) {
  const mutants = [];
  let offset = 0;
  for (const part of bundled ? text.split(/^(?=\/\/ \S+\.[cm]?[jt]s$)/m) : [text]) {
    const isWanted = !bundled || bundled.test(part.slice("// ".length, part.indexOf("\n")));
    for (const { start, end, scope, ...rest } of isWanted ? await mutantsIn(name, part, notServing) : []) {
      mutants.push({ ...rest, start: start + offset, end: end + offset, scope: scope + offset });
    }
    offset += part.length;
  }
  return mutants;
}
