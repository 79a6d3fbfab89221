// Loaded before each Node server. It keeps the server on loopback, and notes which mutants run.
const { appendFileSync } = require("node:fs");
const dns = require("node:dns");
const { isIP, Socket } = require("node:net");

const refusal = (host) => new Error(`The benchmark allows no connection to ${host}.`);

// A name is refused only when it is looked up, since the runner leads those in `hosts` to its own proxy before that.
const { lookup } = dns;
dns.lookup = (host, ...rest) =>
  host === "127.0.0.1" ? lookup(host, ...rest) : process.nextTick(rest.at(-1), refusal(host));

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const { host, path, lookup } = typeof first === "object" ? first : { host: second, path: !Number(first) && first };
  if (host !== "127.0.0.1" && (path || lookup || isIP(host))) throw refusal(path || host);
  return connect.apply(this, args);
};

const noted = new Set();
globalThis.mutant_ran = (number) => {
  if (!noted.has(number)) appendFileSync(`${process.env.FIELD_FOLDER}/ran`, `${number}\n`);
  noted.add(number);
  return (value) => value;
};
