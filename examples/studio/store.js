// The studio's database: one JSON file. Put your own in its place, with a transaction for each `change`.
import { closeSync, existsSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { DATA_FILE } from "./settings.js";

/** @typedef {{ id: string, name: string, salt: string, passwordHash: string }} User */
/** @typedef {{ secretHash: string, userId: string, expiresAt: number }} Session */
/** @typedef {{ id: string, black: string, white: string, gameId?: string }} Match The sides are users' ids. */
/** @typedef {{ eventId: string, matchId: string, winner?: string, aborted?: boolean }} Result */
/** @typedef {{ users: User[], sessions: Session[], matches: Match[], results: Result[] }} Data */

/** @type {Data} */
export let data = existsSync(DATA_FILE)
  ? JSON.parse(readFileSync(DATA_FILE, "utf8"))
  : { users: [], sessions: [], matches: [], results: [] };

/**
 * Returns once the change is on disk. After a crash, the file has all of it or none.
 * @param {(draft: Data) => unknown} edit
 */
export function change(edit) {
  const draft = structuredClone(data);
  edit(draft);
  writeFileSync(`${DATA_FILE}.new`, JSON.stringify(draft, null, 2), { flush: true, mode: 0o600 });
  renameSync(`${DATA_FILE}.new`, DATA_FILE);
  const folder = openSync(dirname(DATA_FILE), "r");
  fsyncSync(folder);
  closeSync(folder);
  data = draft;
}
