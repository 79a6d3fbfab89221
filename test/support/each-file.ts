import { afterAll } from "vitest";
import { atEndOfFile } from "./file-end.ts";

afterAll(() => Promise.all(atEndOfFile.splice(0).map((cleanUp) => cleanUp())));
