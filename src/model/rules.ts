export type Mask = "uuid" | "timestamp" | "clock" | "listOrder" | { pattern: string };

export type FileFormat = "json" | "jsonl" | "bytes";

/** A `compare` block. */
export interface CompareRules {
  mode?: "semantic" | "exact" | "outcome";
  errorText?: boolean;
  /** Makes a step's progress and log notifications part of its answer. With `kinds`, only which kinds of notification came. */
  notifications?: boolean | "kinds";
  ignore?: string[];
  /** Globs of sandbox files that are not part of the answer. */
  ignoreFiles?: string[];
  /** From a glob of sandbox files to how they are read. The last that matches counts. */
  fileFormats?: Record<string, FileFormat>;
  /** Lists whose order does not count, and texts whose lines may come in any order. */
  unordered?: string[];
  /** At or below these paths, null, `[]`, `{}` and absent are the same. */
  emptyAlike?: string[];
  tolerance?: Record<string, number>;
  mask?: Mask[];
  /** From a path to the masks that hold only in the texts at or below it. */
  maskAt?: Record<string, Mask[]>;
  /** From a path to the masks for the keys of the object at it. The keys of `files` are the files' names. */
  maskKeys?: Record<string, Mask[]>;
}

/** Inner blocks add to outer ones. A block that stands alone is returned itself, so that it can be a cache key. */
export function addRules(outer: CompareRules | undefined, inner: CompareRules | undefined): CompareRules | undefined {
  if (!outer || !inner) return outer ?? inner;
  const sum = { ...outer, ...inner };
  if (outer.ignore && inner.ignore) sum.ignore = [...outer.ignore, ...inner.ignore];
  if (outer.ignoreFiles && inner.ignoreFiles) sum.ignoreFiles = [...outer.ignoreFiles, ...inner.ignoreFiles];
  if (outer.unordered && inner.unordered) sum.unordered = [...outer.unordered, ...inner.unordered];
  if (outer.emptyAlike && inner.emptyAlike) sum.emptyAlike = [...outer.emptyAlike, ...inner.emptyAlike];
  if (outer.fileFormats && inner.fileFormats) sum.fileFormats = { ...outer.fileFormats, ...inner.fileFormats };
  if (outer.mask && inner.mask) sum.mask = [...outer.mask, ...inner.mask];
  if (outer.tolerance && inner.tolerance) sum.tolerance = { ...outer.tolerance, ...inner.tolerance };
  for (const key of ["maskAt", "maskKeys"] as const) {
    const [above, below] = [outer[key], inner[key]];
    if (!above || !below) continue;
    const added = Object.entries(below).map(([path, masks]) => [path, [...(above[path] ?? []), ...masks]]);
    sum[key] = { ...above, ...Object.fromEntries(added) };
  }
  return sum;
}
