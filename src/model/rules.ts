export type Mask = "uuid" | "timestamp" | { pattern: string };

/** A `compare` block. */
export interface CompareRules {
  mode?: "semantic" | "exact" | "outcome";
  errorText?: boolean;
  /** Makes a step's progress and log notifications part of its answer. */
  notifications?: boolean;
  ignore?: string[];
  /** Globs of sandbox files that are not part of the answer. */
  ignoreFiles?: string[];
  unordered?: string[];
  tolerance?: Record<string, number>;
  mask?: Mask[];
}

/** Inner blocks add to outer ones. A block that stands alone is returned itself, so that it can be a cache key. */
export function addRules(outer: CompareRules | undefined, inner: CompareRules | undefined): CompareRules | undefined {
  if (!outer || !inner) return outer ?? inner;
  const sum = { ...outer, ...inner };
  if (outer.ignore && inner.ignore) sum.ignore = [...outer.ignore, ...inner.ignore];
  if (outer.ignoreFiles && inner.ignoreFiles) sum.ignoreFiles = [...outer.ignoreFiles, ...inner.ignoreFiles];
  if (outer.unordered && inner.unordered) sum.unordered = [...outer.unordered, ...inner.unordered];
  if (outer.mask && inner.mask) sum.mask = [...outer.mask, ...inner.mask];
  if (outer.tolerance && inner.tolerance) sum.tolerance = { ...outer.tolerance, ...inner.tolerance };
  return sum;
}
