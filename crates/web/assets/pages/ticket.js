/** @import { Page } from "../router.js" */
import { runningGames } from "../activity.js";
import { call } from "../api/call.js";
import { every } from "../api/wait.js";
import { watch } from "../api/watch.js";
import { awaitLiveGame } from "../game/follow.js";
import { loadLevels, nextLevel } from "../game/levels.js";
import { backgroundSearch, forgetSearch } from "../game/search.js";
import { isComputer, opponentIn } from "../game/sides.js";
import { playComputer } from "../game/start.js";
import { notificationOffer } from "../push/offer.js";
import { ifStillHere, navigate } from "../router.js";
import { button, linkButton, row } from "../ui/controls.js";
import { h, patch } from "../ui/dom.js";
import { clockFace } from "../ui/format.js";
import { lead, narrowPage } from "../ui/layout.js";
import { termsText, variantInfo, withGame } from "../variants.js";

/** @param {Api.Ticket} ticket */
function windowText({ rating = 1500, window: { anyone, maxDifference = 0 } = {} }) {
  return anyone ? "Any rating" : `${Math.max(rating - maxDifference, 0)} to ${rating + maxDifference}`;
}

/** @param {Api.Ticket} ticket */
const isWaiting = ({ status }) => status === "TICKET_STATUS_WAITING";

/** @type {Page} */
export async function ticket({ key: ticketId, signal }) {
  const read = async () => (await call("Matchmaking/GetTicket", { ticketId })).ticket;
  let current = await read();
  const isLive = current.speed === "SPEED_LIVE";
  const variant = current.variant ?? variantInfo().variant;
  const poolsPage = withGame("/play", variant);
  const [stone, figures, choices] = [h("span.turning-stone"), h("dl.figures"), h("div")];
  const offer = !isLive && notificationOffer("Be told when someone comes?", signal);

  async function stopWaiting() {
    const { ticket: ended } = await call("Matchmaking/CancelTicket", { ticketId });
    forgetSearch(ticketId);
    if (ended.gameId) await navigate(`/game/${ended.gameId}`, { replace: true });
    return !ended.gameId;
  }

  async function playMeanwhile() {
    const level = nextLevel(await loadLevels(), variant);
    if (signal.aborted) return;
    if (isLive) backgroundSearch.set(ticketId);
    await playComputer(level, { variant });
  }

  function meanwhileButton() {
    const begun = runningGames().find(
      (game) => game.variant === variant && game.speed === "SPEED_SLOW" && isComputer(opponentIn(game)),
    );
    return begun && backgroundSearch.get() === ticketId
      ? linkButton(`/game/${begun.id}`, "Back to the computer", "primary")
      : button("Play the computer meanwhile", playMeanwhile, "primary");
  }

  function draw() {
    if (current.gameId) return navigate(`/game/${current.gameId}`, { replace: true });
    if (!isWaiting(current)) {
      for (const part of [stone, offer]) if (part) part.hidden = true;
      patch(figures);
      return patch(choices, h("p", "This search has ended."), linkButton(poolsPage, "Search again", "primary"));
    }
    const waited = Math.max(Date.now() - Date.parse(current.createTime ?? ""), 0) / 1000;
    const entries = {
      Waited: clockFace(waited),
      "Rating window": windowText(current),
      "In this pool": current.waitingCount ?? 1,
    };
    patch(
      figures,
      Object.entries(entries).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
    );
    patch(
      choices,
      h(
        "p",
        isLive
          ? "The window widens as you wait. Stay here, or play the computer: you will be called when someone comes."
          : "You may leave. The game will appear among your games.",
      ),
      row(
        meanwhileButton(),
        button("Stop looking", () => stopWaiting().then(ifStillHere((stopped) => stopped && navigate(poolsPage)))),
      ),
    );
  }

  watch("Matchmaking/WatchTicket", { ticketId }, signal, (reply) => {
    current = reply.ticket ?? current;
    if (!signal.aborted) draw();
  });
  if (isLive) awaitLiveGame(read, isWaiting, signal);
  every(1000, signal, draw);
  draw();
  return narrowPage("Looking for an opponent", lead(termsText(current)), stone, figures, choices, offer);
}
