// Brings the player to a live game that starts while they are elsewhere.
import { isMyTurn, myGames, runningGames } from "../activity.js";
import { usedLast } from "../api/lease.js";
import { currentPage, navigate } from "../router.js";
import { createSavedStore, createStore } from "../store.js";
import { linkButton } from "../ui/controls.js";
import { byId, h, patch } from "../ui/dom.js";
import { HOUR, secondsOf } from "../ui/format.js";
import { hasUnsavedWork } from "../ui/unsaved.js";
import { isComputer, opponentIn, plyOf } from "./sides.js";

const MOST_REMEMBERED = 50;

/** The live games that the player has had before their eyes, in any tab. */
const seenIds = createSavedStore("seen-games", /** @type {string[]} */ ([]));
/** Whether a live game waits for the player to come. */
export const hasStartAlert = createStore(false);

const liveGames = () => runningGames().filter(({ speed }) => speed === "SPEED_LIVE");
/** @param {Api.Game} game */
const isOnShow = ({ id }) => location.pathname === `/game/${id}`;
/** @param {Api.Game} game */
const isSeen = ({ id }) => seenIds.get().includes(id);
/** @param {Api.Game} game */
const canWait = (game) => isComputer(opponentIn(game)) && secondsOf(game.timeControl?.perMove) >= HOUR;

/**
 * Having looked in is not enough while a missed first move would end the game.
 * @param {Api.Game} game
 */
const awaitsPlayer = (game) => plyOf(game) < 2 && (!isSeen(game) || (isMyTurn(game) && !isComputer(opponentIn(game))));

/**
 * Goes to a live game that has just started, unless that would cost the player something.
 * @param {Api.Game} game
 */
export function goIfFree({ id }) {
  const isPlaying = liveGames().some((game) => isOnShow(game) && !canWait(game));
  if (!usedLast.get() || isPlaying || hasUnsavedWork()) return;
  // Back must not return to a page that only leads here again.
  navigate(`/game/${id}`, { replace: /^\/(match|challenge)\//.test(location.pathname) });
}

/** @param {Api.Game} game */
const notice = (game) =>
  h(
    "div",
    h("b", `Your live game against ${opponentIn(game)?.name ?? "your opponent"} has started.`),
    linkButton(`/game/${game.id}`, "Go to the game"),
  );

function draw() {
  const shown = document.hidden ? undefined : liveGames().find(isOnShow);
  if (shown && !isSeen(shown)) seenIds.set([...seenIds.get(), shown.id].slice(-MOST_REMEMBERED));
  const waiting = liveGames().filter((game) => game !== shown && awaitsPlayer(game));
  patch(byId("start-alert"), waiting.filter((game) => !isOnShow(game)).map(notice));
  hasStartAlert.set(waiting.length > 0);
}

export function showStartAlerts() {
  for (const store of [myGames, currentPage, seenIds]) store.follow(draw);
  addEventListener("visibilitychange", draw);
}
