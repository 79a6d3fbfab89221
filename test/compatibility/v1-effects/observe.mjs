import { existsSync, readFileSync } from "node:fs";

const file = `${process.argv[2]}/log`;
console.log(`[${existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : ""}]`);
