import { suggest } from "../base/text/words.ts";
import { UsageError } from "../model/diagnostic.ts";
import type { Implementation } from "../model/implementation.ts";
import { isRevision, REVISIONS, type Revision } from "../model/revision.ts";
import { CATALOG } from "./catalog.ts";
import { type CheckInfo, revisionsOf, topicOf } from "./check.ts";

/** What one `--profile` selects. A part that is absent selects all. */
export interface Profile {
  revision?: Revision;
  /** A topic, or the id of one check. */
  part?: string;
}

/** Reads `REVISION`, `REVISION/TOPIC`, `TOPIC`, or either of the last two with a check's id. Throws a `UsageError`. */
export function parseProfile(text: string): Profile {
  const [head, ...rest] = text.split("/");
  const profile = isRevision(head) ? { revision: head, part: rest.join("/") || undefined } : { part: text };
  const offered = CATALOG.filter((check) => !profile.revision || revisionsOf(check).includes(profile.revision));
  if (offered.some((check) => covers(profile, check))) return profile;
  const message = `There is no profile "${text}".`;
  if (/^\d/.test(profile.part ?? "")) throw new UsageError({ message, fix: `Revisions are ${REVISIONS.join(", ")}.` });
  const parts = offered.map(profile.part?.includes("/") ? ({ id }) => id : topicOf);
  throw new UsageError({ message, fix: suggest(profile.part ?? "", parts) });
}

/** A profile that names a revision checks each entry in it, in a column `ID@REVISION` unless one is in it already. */
export function columnsForProfiles(profiles: Profile[], selected: Implementation[]): Implementation[] {
  const pinned = REVISIONS.filter((revision) => profiles.some((profile) => profile.revision === revision));
  if (pinned.length === 0) return selected;
  const keepsOwn = profiles.some(({ revision }) => !revision);
  return [...new Set(selected.map(({ entryId }) => entryId))].flatMap((entryId) => {
    const own = selected.filter((column) => column.entryId === entryId);
    const added = pinned
      .filter((revision) => !own.some(({ protocol }) => protocol === revision))
      .map((protocol) => ({ ...(own[0] as Implementation), id: `${entryId}@${protocol}`, protocol }));
    return [...own.filter(({ protocol }) => keepsOwn || pinned.some((revision) => revision === protocol)), ...added];
  });
}

export function selects(profiles: Profile[], check: CheckInfo, revision: Revision): boolean {
  if (!revisionsOf(check).includes(revision)) return false;
  if (profiles.length === 0) return !check.onlyIfSelected;
  return profiles.some((each) => (each.revision ?? revision) === revision && covers(each, check));
}

function covers({ part }: Profile, check: CheckInfo): boolean {
  if (part === undefined) return !check.onlyIfSelected;
  return part === check.id || part === topicOf(check);
}
