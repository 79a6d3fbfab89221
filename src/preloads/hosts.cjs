// Node's own clients follow no proxy variable. This leads to our proxy every connection to a listed host, and every
// connection to the web's two ports on another machine.
const { Socket } = require("node:net");

const { port, hosts } = JSON.parse(process.env.MCP_RIGOR_HOSTS || "{}");
const { connect } = Socket.prototype;

function isCaught(host, toPort) {
  if (typeof host !== "string" || /^(localhost|::1|127\.[\d.]+|0\.0\.0\.0|)$/i.test(host)) return false;
  return [80, 443].includes(Number(toPort)) || new RegExp(hosts, "i").test(host);
}

if (port) {
  Socket.prototype.connect = function (...args) {
    // net.connect passes its arguments on as one list.
    const list = Array.isArray(args[0]) ? args[0] : args;
    const [first, second] = list;
    if (first && typeof first === "object") {
      if (!first.path && isCaught(first.host, first.port)) list[0] = { ...first, host: "127.0.0.1", port, family: 4 };
    } else if (isCaught(second, first)) {
      list.splice(0, 2, port, "127.0.0.1");
    }
    return connect.apply(this, args);
  };
}
