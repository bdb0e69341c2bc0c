// Who else has a game in sight: the opponent, and how many watchers.
/** @import { Match } from "./match.js" */
import { callAside } from "../api/call.js";
import { reachable } from "../api/connection.js";
import { login } from "../api/login.js";
import { every } from "../api/wait.js";
import { isShutOut } from "../site.js";
import { createStore } from "../store.js";
import { h, patch } from "../ui/dom.js";

/** @typedef {ReturnType<typeof createAttendance>} Attendance */

const ATTEND_MS = 5000;

/** @param {Api.Attendance | undefined} attendance */
function dot(attendance) {
  if (attendance === "ATTENDANCE_GONE") return h("span.attendance.gone", "away");
  const label = "Has the game open";
  return (
    attendance === "ATTENDANCE_HERE" && h("span.attendance.here", { role: "img", "aria-label": label, title: label })
  );
}

/**
 * It goes on after the end, when a player wants to know whether to offer a rematch.
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function createAttendance({ gameId, state }, signal) {
  const [opponent, watchers] = [h("span"), h("span")];
  const whereabouts = createStore(/** @type {Api.Attendance | undefined} */ (undefined));

  async function attend() {
    if (document.hidden || signal.aborted) return;
    const reply = reachable.get() ? await callAside("Game/AttendGame", { gameId }, login.get().token) : undefined;
    whereabouts.set(reply?.opponent);
    patch(opponent, dot(reply?.opponent));
    patch(watchers, Boolean(reply?.watcherCount) && ` · ${reply?.watcherCount} watching`);
  }

  if (!state.get().game.outcome && !isShutOut()) {
    attend();
    every(ATTEND_MS, signal, attend);
    addEventListener("visibilitychange", attend, { signal });
  }
  return { opponent, watchers, state: whereabouts, read: attend };
}
