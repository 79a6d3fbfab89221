// Loaded before each Node server. It keeps the server on loopback, and notes which mutants run.
const { appendFileSync } = require("node:fs");
const { Socket } = require("node:net");

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = typeof first === "object" ? first.host : second;
  if (host !== "127.0.0.1") throw new Error(`The benchmark allows no connection to ${host}.`);
  return connect.apply(this, args);
};

const noted = new Set();
globalThis.mutant_ran = (number) => {
  if (!noted.has(number)) appendFileSync(`${process.env.FIELD_FOLDER}/ran`, `${number}\n`);
  noted.add(number);
  return (value) => value;
};
