// Loaded into the Node server that replies are learnt from. It writes down what the code asks of each parsed reply.
// ../search/replies/session.ts marks those replies, and reads the lines.
const { fstatSync, openSync, writeSync } = require("node:fs");

const log = openSync(process.env.MCP_RIGOR_READS, "a");
const MARK = /^[[{]\t \t \t( *)\t/;
const OF_ANY_VALUE = /^(?:then|catch|toJSON|constructor|nodeType|inspect|\$\$typeof|__\w+|_zod|_def|isAxiosError)$/;
/** A library looks for its own marks on whatever it is given. */
const PRIVATE = /^_(?!id$)/;
const ISSUE_FIELDS = ["code", "expected", "values", "options", "validation", "format", "keys"];
const SLEEP = { longestMs: 30_000, timesAsFast: 1000 };
const { parse, stringify } = JSON;
const { push, includes } = Array.prototype;
const { isArray } = Array;

/** By proxy, and by the text that was last read there. A place is a reply's number, then keys. */
const objects = new WeakMap();
const texts = new Map();
const issues = new WeakSet();
/** What has been read since the code last waited, the latest last. */
let recent = [];
let written = new Set();

function note([reply, ...at], fields) {
  const line = stringify({ reply, at, ...fields });
  if (!written.has(line)) writeSync(log, `${line}\n`);
  written.add(line);
}

function touch(place, value) {
  if (recent.length === 0) queueMicrotask(() => (recent = []));
  push.call(recent, { place, value });
}

/** The type that has this method, where only one has. */
function typeWith(key) {
  if (key === Symbol.iterator) return "array";
  if (key === Symbol.toPrimitive) return "string";
  if (typeof key === "symbol" || key in Object.prototype) return undefined;
  if (/^(?:map|filter|forEach|find|some|every|reduce|flat|flatMap|sort|reverse|join|slice|length|0|1)$/.test(key))
    return "array";
  if (/^(?:to\w+Case|trim|split|replace|replaceAll|substring|startsWith|endsWith)$/.test(key)) return "string";
  return key === "toFixed" ? "number" : undefined;
}

function watched(value, place) {
  if (typeof value === "string") texts.set(value, place);
  if (typeof value !== "object" || value === null || objects.has(value)) return value;
  const children = new WeakMap();
  function noteSought(key) {
    if (typeof key === "string" && !isArray(value) && !OF_ANY_VALUE.test(key)) note([...place, key]);
  }
  const proxy = new Proxy(value, {
    get(target, key) {
      const item = target[key];
      const isList = isArray(target);
      const isOwn = Object.hasOwn(target, key) && typeof key === "string" && !(isList && key === "length");
      if (!isOwn) {
        const type = typeWith(key);
        if (key === "then") touch(place, proxy);
        if (item !== undefined || (isList && type === "array")) return item;
        // Code also tells a list from an object by its length.
        if (type) note(place, key === "length" ? { tested: type } : { type });
        if (type || typeof key === "symbol" || OF_ANY_VALUE.test(key) || /^\d+$/.test(key)) return item;
        // As in `body.data ?? body`, it may take a list too.
        if (isList) return void note(place, { tested: "object" });
      }
      // A proxy may not stand in for a member of a frozen object.
      if (Object.isFrozen(target)) return item;
      const below = [...place, isList ? 0 : key];
      note(below);
      const given = children.get(item) ?? watched(item, below);
      if (given !== item) children.set(item, given);
      touch(below, given);
      return given;
    },
    has(target, key) {
      noteSought(key);
      return key in target;
    },
    // As `hasOwnProperty` asks. Whatever lists an object's keys asks for those that it has.
    getOwnPropertyDescriptor(target, key) {
      if (!(key in target)) noteSought(key);
      return Reflect.getOwnPropertyDescriptor(target, key);
    },
  });
  objects.set(proxy, place);
  return proxy;
}

// A reply that is only half learnt makes code fail in ways that nobody has planned for, and a start is dear.
process.on("unhandledRejection", () => {});

JSON.parse = (text, reviver) => {
  const value = parse(text, reviver);
  const mark = MARK.exec(text);
  if (!mark) return value;
  written = new Set();
  // The log is emptied before each call.
  if (fstatSync(log).size === 0) texts.clear();
  return watched(value, [mark[1].length]);
};

// It would refuse a proxy.
const { structuredClone } = globalThis;
globalThis.structuredClone = (value, ...rest) =>
  objects.has(value) ? watched(parse(stringify(value)), objects.get(value)) : structuredClone(value, ...rest);

// Code that asks again until a job is done sleeps in between, and a reply that is only half learnt never says "done".
const { setTimeout } = globalThis;
globalThis.setTimeout = Object.defineProperties((then, ms, ...rest) => {
  const isSleep = then?.name === "" && String(then).includes("[native code]");
  const isShortened = isSleep && ms <= SLEEP.longestMs && fstatSync(log).size > 0;
  return setTimeout(then, isShortened ? ms / SLEEP.timesAsFast : ms, ...rest);
}, Object.getOwnPropertyDescriptors(setTimeout));

// A member that a text lacks is looked for here, which shows that it should have been something else.
const afterTexts = new Proxy(Object.prototype, {
  get(target, key, text) {
    const isMember = typeof key === "string" && !OF_ANY_VALUE.test(key) && !PRIVATE.test(key);
    const place = isMember && !(key in target) && texts.get(text);
    if (place) note(place, { type: typeWith(key) ?? "object" });
    if (place && !typeWith(key)) {
      note([...place, key]);
      touch([...place, key], undefined);
    }
    return Reflect.get(target, key, text);
  },
});
Object.setPrototypeOf(String.prototype, afterTexts);
// With a proxy there, V8 calls a text "[object Object]", and libraries that go by that take it for one.
Object.defineProperty(String.prototype, Symbol.toStringTag, { value: "String" });

// Code that copies or merges values asks this of every part of a reply, so only the question about the whole counts.
Array.isArray = (value) => {
  const place = objects.get(value);
  if (place?.length === 1) note(place, { tested: "array" });
  return isArray(value);
};

/** The text that has been taken for a number, or that arithmetic has just made NaN of. */
function placeOfNoNumber(value) {
  if (typeof value === "string") return Number.isNaN(Number(value)) ? texts.get(value) : undefined;
  const operand = Number.isNaN(value) ? recent.findLast((read) => typeof read.value !== "number") : undefined;
  return typeof operand?.value === "string" ? operand.place : undefined;
}

for (const [holder, ...names] of [
  [globalThis, "isNaN", "parseFloat", "parseInt"],
  [Math, "abs", "ceil", "floor", "round"],
]) {
  for (const name of names) {
    const original = holder[name];
    holder[name] = (value, ...rest) => {
      const place = placeOfNoNumber(value);
      if (place) note(place, { tested: "number" });
      return original(value, ...rest);
    };
  }
}

const letters = String.prototype[Symbol.iterator];
String.prototype[Symbol.iterator] = function () {
  const place = texts.get(String(this));
  if (place) note(place, { tested: "array" });
  return letters.call(this);
};

/** zod 4 names the value at fault, and zod 3 its path from wherever the check began. */
function placeOf({ input, path = [] }, hasInput) {
  if (hasInput && objects.has(input)) return [...objects.get(input), ...path];
  const keys = path.map((key) => (typeof key === "number" ? 0 : key));
  if (hasInput) return recent.findLast(({ value }) => value === input)?.place ?? placeOfNoNumber(input);
  // The server may have put the reply into an object of its own, whose keys then come first.
  for (let start = 0; start < keys.length; start++) {
    const end = keys.slice(start);
    const read = recent.findLast(({ place }) => end.every((key, at) => place.at(at - end.length) === key));
    if (read) return read.place;
  }
  return keys.length > 0 ? undefined : recent.findLast(({ value }) => objects.get(value)?.length === 1)?.place;
}

// Many servers keep a validator's complaints to themselves. Each is added to a list when it is made.
Array.prototype.push = function (...items) {
  const [issue] = items;
  const isIssue =
    recent.length > 0 && !objects.has(issue) && typeof issue === "object" && typeof issue?.code === "string";
  if (isIssue && !issues.has(issue) && ("input" in issue || isArray(issue.path))) {
    issues.add(issue);
    const place = placeOf(issue, "input" in issue);
    if (place) note(place, { issue: Object.fromEntries(ISSUE_FIELDS.map((field) => [field, issue[field]])) });
  }
  return push.apply(this, items);
};

Array.prototype.includes = function (...args) {
  const place = !objects.has(this) && texts.get(args[0]);
  if (place) note(place, { choices: Array.from(this).filter((one) => typeof one === "string") });
  return includes.apply(this, args);
};
