import type { Search } from "../context.ts";
import type { Remembered } from "../corpus.ts";
import { FIRST, once, type Strategy } from "../scheduler.ts";
import { confirm } from "./confirm.ts";
import { edges } from "./edges.ts";
import { firstCalls } from "./first-calls.ts";
import { mishaps } from "./mishaps.ts";
import { overlap } from "./overlap.ts";
import { replay } from "./replay.ts";
import { replies } from "./replies.ts";
import { sequences } from "./sequences.ts";
import { shrinking } from "./shrinking.ts";
import { sql } from "./sql.ts";
import { state } from "./state.ts";
import { stores } from "./stores.ts";
import { vary } from "./vary.ts";
import { wayIn } from "./way-in.ts";
import { wording } from "./wording.ts";

/** Where several have the share `FIRST`, the earlier goes first. */
export function strategiesOf(search: Search, remembered: Remembered): Strategy[] {
  const [earlyWayIn, ...lateWayIn] = wayIn(search) as [Strategy, ...Strategy[]];
  const variations = vary(search);
  const [firstReplies, ...laterReplies] = replies(search);
  const isGettingIn = (): boolean =>
    [earlyWayIn, variations, firstReplies].some(({ tasks }) => tasks.some((task) => task.isReady()));
  return [
    confirm(search),
    ...replay(search, remembered),
    firstCalls(search),
    listings(search),
    sql(search),
    state(search, isGettingIn),
    firstReplies,
    variations,
    earlyWayIn,
    ...lateWayIn,
    ...edges(search),
    sequences(search),
    stores(search),
    ...laterReplies,
    overlap(search),
    mishaps(search),
    wording(search),
    shrinking(search),
  ];
}

function listings({ setup }: Search): Strategy {
  const task = once(
    () => true,
    (engine) => setup.settleListings(() => engine.workers.closeAll()),
  );
  return { name: "the comparison of the lists", share: () => FIRST, tasks: [task] };
}
