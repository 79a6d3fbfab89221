import { type AddressInfo, connect, createServer } from "node:net";

const REMEMBERED_PORTS = 1000;
const handedOut = new Set<number>();

/** The system may offer a port again before the server that was given it has bound it, so recent ones are passed over. */
export async function freePort(): Promise<number> {
  let port = await offeredPort();
  for (let tries = 0; handedOut.has(port) && tries < 20; tries++) port = await offeredPort();
  handedOut.add(port);
  if (handedOut.size > REMEMBERED_PORTS) handedOut.delete(handedOut.values().next().value as number);
  return port;
}

function offeredPort(): Promise<number> {
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy()).once("error", reject);
    server.listen(0, "127.0.0.1", () => {
      const { port } = server.address() as AddressInfo;
      server.close(() => resolve(port));
    });
  });
}

export function isLoopback({ hostname }: URL): boolean {
  return hostname === "localhost" || hostname === "[::1]" || /^127\.[\d.]+$/.test(hostname);
}

export function isListening(url: URL): Promise<boolean> {
  const port = Number(url.port) || (url.protocol === "https:" ? 443 : 80);
  return new Promise((resolve) => {
    const socket = connect({ host: url.hostname.replace(/^\[|\]$/g, ""), port, timeout: 1000 });
    const answer = (listening: boolean): void => {
      socket.destroy();
      resolve(listening);
    };
    // A socket can meet itself when the system picks the awaited port as its own end.
    socket.once("connect", () => answer(socket.localPort !== port));
    socket.once("timeout", () => answer(false)).on("error", () => answer(false));
  });
}
