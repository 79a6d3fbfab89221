// Sorts the files of two answers by how they are compared.

import type { PathKey } from "../../base/json/path.ts";
import { withCompanions } from "./database.ts";
import { type Container, container, leaf, type Node } from "./node.ts";

export interface NodePair {
  keys: PathKey[];
  nodes: [Node, Node];
}

export interface FilesApart {
  /** The databases and ZIP files whose contents both sides have. Any other is compared by its bytes. */
  opened: NodePair[];
  /** The modes and schemas of the files and tables that both sides have. */
  about: NodePair[];
  /** Each side's other files. */
  rest: [Node, Node];
}

const NO_TABLES = container({ kind: "object", children: new Map(), ordered: false, inText: false, reach: [] });
const EMPTY_FILE = leaf("file", "", '""', []);

export function setFilesApart(a: Container, b: Container): FilesApart {
  const opened: NodePair[] = [];
  const companions = new Set<PathKey>();
  const paths = [a, b].flatMap(({ children }) =>
    [...children].flatMap(([path, file]) => (file.contents ? String(path) : [])),
  );
  for (const path of new Set(paths)) {
    const files = [a.children.get(path), b.children.get(path)];
    // SQLite leaves a file without bytes until something is written.
    const isDatabase = files.some((file) => file?.contents?.format === "database");
    const [left, right] = files.map((file) =>
      isDatabase && file?.key === EMPTY_FILE.key ? NO_TABLES : file?.contents?.node,
    );
    const isComparable = left && right && files[0]?.type === files[1]?.type;
    if (isComparable) opened.push({ keys: [path], nodes: [left, right] });
    if (isDatabase && (isComparable || files.includes(undefined))) {
      for (const name of withCompanions(path).slice(1)) companions.add(name);
    }
  }
  const apart = new Set([...companions, ...opened.flatMap(({ keys }) => keys)]);
  const rest = (files: Container): Node =>
    apart.size === 0
      ? files
      : container({ ...files, children: new Map([...files.children].filter(([path]) => !apart.has(path))) });
  const files = childrenOfBoth({ keys: [], nodes: [a, b] }).filter(({ keys: [path = ""] }) => !companions.has(path));
  const about = [...files, ...opened, ...opened.flatMap(childrenOfBoth)].flatMap(
    ({ keys, nodes: [{ about: left }, { about: right }] }): NodePair[] =>
      left && right ? [{ keys: [...keys, left[0]], nodes: [left[1], right[1]] }] : [],
  );
  return { opened, about, rest: [rest(a), rest(b)] };
}

function childrenOfBoth({ keys, nodes }: NodePair): NodePair[] {
  const [a, b] = nodes as [Container, Container];
  return [...a.children].flatMap(([key, left]): NodePair[] => {
    const right = b.children.get(key);
    return right ? [{ keys: [...keys, key], nodes: [left, right] }] : [];
  });
}
