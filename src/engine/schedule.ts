import { availableParallelism } from "node:os";

export interface Turn {
  shared: boolean;
  /** No other cell may use the shared session meanwhile. */
  runsAlone: boolean;
  run(): Promise<void>;
}

export interface Capacity {
  cells: number;
  sharedCells: number;
}

const FEWEST_AT_ONCE = 4;

/** Cells that share a server, or a deployment, share its state too, and so keep their order unless told otherwise. */
export function roomFor(parallelTests: number | undefined, isDeployed: boolean): Capacity {
  const cells = parallelTests ?? (isDeployed ? 1 : Math.max(FEWEST_AT_ONCE, availableParallelism()));
  return { cells, sharedCells: parallelTests ?? 1 };
}

/** Starts each turn, in order, as soon as there is room for it. Resolves when all have ended. */
export async function takeTurns(turns: Iterable<Turn>, room: Capacity): Promise<void> {
  let cells = 0;
  let sharedCells = 0;
  let solitary = false;
  let wake = (): void => {};
  let failure: { error: unknown } | undefined;
  const change = (): Promise<void> =>
    new Promise((resolve) => {
      wake = resolve;
    });
  const admits = ({ shared, runsAlone }: Turn): boolean =>
    cells < room.cells && (!shared || (!solitary && sharedCells < (runsAlone ? 1 : room.sharedCells)));

  async function take(turn: Turn): Promise<void> {
    cells++;
    if (turn.shared) [sharedCells, solitary] = [sharedCells + 1, turn.runsAlone];
    try {
      await turn.run();
    } catch (error) {
      failure ??= { error };
    }
    cells--;
    if (turn.shared) [sharedCells, solitary] = [sharedCells - 1, false];
    wake();
  }

  for (const turn of turns) {
    while (!admits(turn)) await change();
    if (failure) break;
    void take(turn);
  }
  while (cells > 0) await change();
  if (failure) throw failure.error;
}
