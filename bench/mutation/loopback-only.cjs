// Loaded before each Node server of the benchmark, so that no mutant can reach another machine.
const { Socket } = require("node:net");

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [options] = args.flat();
  if (options?.host !== "127.0.0.1") throw new Error(`The benchmark allows no connection to ${options?.host}.`);
  return connect.apply(this, args);
};
