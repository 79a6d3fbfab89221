import type { Tool } from "../tool.ts";
import { bash } from "./bash.ts";
import { addNumbers, countTo, echoText } from "./basic.ts";
import { editFile, listFiles, readFile, writeFile } from "./files.ts";
import { grep } from "./grep.ts";
import { previewImage } from "./image.ts";

/** All but those that ask, notify or run as a task, which each SDK does in its own way. */
export const TOOLS: Tool[] = [
  echoText,
  addNumbers,
  countTo,
  readFile,
  writeFile,
  listFiles,
  previewImage,
  editFile,
  grep,
  bash,
];
