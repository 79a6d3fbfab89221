const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Calls `expire` after a time, unless the returned function is called first. Input that arrived while the runner was
 * busy is read before that, so that our own slowness is not taken for a server's.
 */
export function setDeadline(ms: number, expire: () => void): () => void {
  let immediate: NodeJS.Immediate | undefined;
  const timer = setTimeout(
    () => {
      immediate = setImmediate(expire);
    },
    Math.max(0, Math.min(ms, LONGEST_TIMER_MS)),
  );
  return () => {
    clearTimeout(timer);
    clearImmediate(immediate);
  };
}

/** What the promise gives, or undefined if that takes too long. */
export function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const clear = setDeadline(ms, () => resolve(undefined));
    promise.then(resolve, reject).finally(clear);
  });
}

/** What the promise gives, or undefined if the signal aborts first. */
export function untilAborted<T>(signal: AbortSignal, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) resolve(undefined);
    promise.then(resolve, reject).finally(onAbort(signal, () => resolve(undefined)));
  });
}

/** Ends early when the signal aborts. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const end = (): void => {
      clear();
      forget?.();
      resolve();
    };
    const clear = setDeadline(ms, end);
    const forget = signal && onAbort(signal, end);
  });
}

const abortListeners = new WeakMap<AbortSignal, Set<() => void>>();

function tellListeners(this: AbortSignal): void {
  for (const each of abortListeners.get(this) ?? []) each();
}

/** Any number of waits share one listener, which is faster and stays under Node's listener warning. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  const listeners = abortListeners.get(signal) ?? new Set();
  if (listeners.size === 0) {
    abortListeners.set(signal, listeners);
    signal.addEventListener("abort", tellListeners);
  }
  listeners.add(listener);
  return () => {
    if (listeners.delete(listener) && listeners.size === 0) signal.removeEventListener("abort", tellListeners);
  };
}

const graceSignals = new WeakMap<AbortSignal, AbortSignal>();

/** A signal that aborts some time after another. All callers share the first one's time. */
export function afterGrace(signal: AbortSignal, ms: number): AbortSignal {
  const known = graceSignals.get(signal);
  if (known) return known;
  const controller = new AbortController();
  const countDown = (): void => void setTimeout(() => controller.abort(), ms).unref();
  if (signal.aborted) countDown();
  else signal.addEventListener("abort", countDown, { once: true });
  graceSignals.set(signal, controller.signal);
  return controller.signal;
}
