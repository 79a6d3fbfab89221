import manifest from "../../package.json" with { type: "json" };

export const RUNNER: { name: string; version: string } = { name: manifest.name, version: manifest.version };
