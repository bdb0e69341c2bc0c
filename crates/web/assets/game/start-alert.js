// Brings the player to a live game that starts, or whose win is claimed, while they are elsewhere.
import { isMyTurn, myGames, runningGames } from "../activity.js";
import { usedLast } from "../api/lease.js";
import { currentPage } from "../current-page.js";
import { navigate } from "../router.js";
import { createSavedStore, createStore } from "../store.js";
import { linkButton } from "../ui/controls.js";
import { byId, h, patch } from "../ui/dom.js";
import { HOUR, playerName, secondsOf } from "../ui/format.js";
import { toast } from "../ui/notices.js";
import { CONTROLS, deafen, untilHandsOff } from "../ui/stray-presses.js";
import { hasUnsavedWork } from "../ui/unsaved.js";
import { isClaimedFromMe, isComputer, opponentIn, plyOf } from "./sides.js";
import { playSound } from "./sounds.js";

const MOST_REMEMBERED = 50;
const CLAIMED = "Return to your game!";

/** The live games that the player has had before their eyes, in any tab. */
const seenIds = createSavedStore("seen-games", /** @type {string[]} */ ([]));
/** For the tab's title, while a live game waits for the player to come. */
export const alertTitle = createStore("");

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
    isClaimedFromMe(game)
      ? h("b", playerName(opponentIn(game)), " claims the win. Return at once, or you lose.")
      : h("b", "Your live game against ", playerName(opponentIn(game)), " has started."),
    linkButton(`/game/${game.id}`, "Go to the game"),
  );

/** The games that wait for the player to come, the most urgent first. */
const waitingGames = () =>
  liveGames().filter((game) => (awaitsPlayer(game) || isClaimedFromMe(game)) && (document.hidden || !isOnShow(game)));

function drawBar() {
  const game = waitingGames().find((game) => !isOnShow(game));
  patch(byId("start-alert"), game && notice(game));
}

/**
 * Draws the bar on a page that is in use. The masthead scrolls out of its way, so that the page stays where it is.
 * Where the bar would then hide a square or a control that was in view, the page moves down just far enough.
 */
function drawBarInPlace() {
  const [bar, main] = [byId("start-alert"), byId("page")];
  const topOfPage = () => main.getBoundingClientRect().top;
  const before = { top: topOfPage(), height: bar.offsetHeight };
  drawBar();
  if (bar.offsetHeight === before.height) return;
  scrollBy(0, topOfPage() - before.top);
  if (bar.offsetHeight > before.height) {
    const tops = [...main.querySelectorAll(`${CONTROLS}, .board`)]
      .map((element) => element.getBoundingClientRect())
      .filter(({ bottom }) => bottom > before.height)
      .map(({ top }) => Math.max(top, before.height));
    scrollBy(0, Math.min(0, Math.floor(Math.min(...tops) - bar.getBoundingClientRect().bottom)));
  }
  // A finger may already be on its way to where a square was.
  if (Math.abs(topOfPage() - before.top) > 1) for (const content of main.children) deafen(content);
}

function noteWhatIsSeen() {
  const shown = document.hidden ? undefined : liveGames().find(isOnShow);
  if (shown && !isSeen(shown)) seenIds.set([...seenIds.get(), shown.id].slice(-MOST_REMEMBERED));
  const [first] = waitingGames();
  alertTitle.set(first ? (isClaimedFromMe(first) ? CLAIMED : "Your game has started!") : "");
}

/** The bar would otherwise just vanish. */
function tellOfLostClaims() {
  /** @type {string[]} */
  let claimedIds = [];
  myGames.follow((all = []) => {
    const lost = all.find((game) => claimedIds.includes(game.id) && game.outcome?.reason === "END_REASON_ABANDONMENT");
    if (lost && !isOnShow(lost)) toast("You have lost to ", playerName(opponentIn(lost)), " by leaving the game.");
    claimedIds = all.filter(isClaimedFromMe).map(({ id }) => id);
  });
}

export function showStartAlerts() {
  tellOfLostClaims();
  let drawnFor = "";
  async function update() {
    noteWhatIsSeen();
    await untilHandsOff();
    // The next page is on its way, and draws its own.
    if (!byId("page").ariaBusy) drawBarInPlace();
  }
  for (const store of [myGames, seenIds, currentPage]) store.follow(update);
  addEventListener("visibilitychange", update);
  alertTitle.follow((title) => title === CLAIMED && usedLast.get() && playSound("lowTime"));
  // A new page has nothing to keep in place. But the link that led to it may still be under a finger.
  currentPage.follow(() => {
    if (location.pathname !== drawnFor && byId("start-alert").hasChildNodes()) drawBar();
    drawnFor = location.pathname;
  });
}
