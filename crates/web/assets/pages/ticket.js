/** @import { Page } from "../router.js" */
import { call } from "../api/call.js";
import { every } from "../api/wait.js";
import { watch } from "../api/watch.js";
import { awaitLiveGame } from "../game/follow.js";
import { playComputer } from "../game/start.js";
import { ifStillHere, navigate } from "../router.js";
import { button, linkButton, row } from "../ui/controls.js";
import { h, patch } from "../ui/dom.js";
import { clockFace } from "../ui/format.js";
import { lead, narrowPage } from "../ui/layout.js";
import { termsText, withGame } from "../variants.js";

const MEANWHILE_LEVEL = 2;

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
  const poolsPage = withGame("/play", current.variant);
  const [figures, choices] = [h("dl.figures"), h("div")];

  async function stopWaiting() {
    const { ticket: ended } = await call("Matchmaking/CancelTicket", { ticketId });
    if (ended.gameId) await navigate(`/game/${ended.gameId}`, { replace: true });
    return !ended.gameId;
  }

  // A live game would cancel a live ticket anyway. A slow ticket goes on waiting.
  async function playMeanwhile() {
    if (!isLive || (await stopWaiting())) await playComputer(MEANWHILE_LEVEL, { variant: current.variant });
  }

  function draw() {
    if (current.gameId) return navigate(`/game/${current.gameId}`, { replace: true });
    if (!isWaiting(current)) {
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
          ? "Keep this page open. The window widens as you wait."
          : "You may leave. The game will appear among your games.",
      ),
      row(
        button(isLive ? "Play the computer instead" : "Play the computer meanwhile", playMeanwhile),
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
  return narrowPage("Looking for an opponent", lead(termsText(current)), figures, choices);
}
