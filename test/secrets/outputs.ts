import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

function partsOf(secret) {
  const base64 = (text) => Buffer.from(text).toString("base64");
  return [secret, encodeURIComponent(secret), base64(secret), base64(`a${secret}`)].flatMap((text) =>
    Array.from({ length: text.length - 7 }, (_, at) => text.slice(at, at + 8)),
  );
}

/** Everything that runs printed, and wrote under these folders, by its name. */
export function outputsOf(folder, runs, ...folders) {
  const printed = runs.map(({ stdout, stderr }, at) => [`run ${at + 1}`, stdout + stderr]);
  const files = folders
    .flatMap((name) => readdirSync(folder.path(name), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath ?? entry.path, entry.name));
  return [...printed, ...files.map((file) => [file, readFileSync(file, "utf8")])];
}

export function leaks(outputs, ...secrets) {
  const parts = secrets.flatMap(partsOf);
  return outputs.flatMap(([name, text]) => {
    const at = Math.max(...parts.map((part) => text.indexOf(part)));
    return at === -1 ? [] : `${name}: ${text.slice(Math.max(0, at - 80), at + 40)}`;
  });
}
