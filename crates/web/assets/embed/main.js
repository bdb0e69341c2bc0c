// One game in a frame of another site's page. embed.html's `data-embedded` keeps every store out of the browser's storage.
import { call } from "../api/call.js";
import { ApiError, mayPass } from "../api/transport.js";
import { backOff, pause } from "../api/wait.js";
import { deliverMoves } from "../game/outbox.js";
import { preferences } from "../preferences.js";
import { forEachLogin } from "../session.js";
import { showConnection, showRefusals } from "../trouble.js";
import { byId, fill, h } from "../ui/dom.js";
import { loading } from "../ui/layout.js";
import { guardAgainstStrayPresses } from "../ui/stray-presses.js";
import { loadVariants } from "../variants.js";
import { gameId, tellHost } from "./host.js";
import { createTable } from "./table.js";
import { acceptTokens, needsToken } from "./tokens.js";

function chooseLooks() {
  const { scheme, board, pieces } = Object.fromEntries(new URLSearchParams(location.search));
  document.documentElement.dataset.scheme = scheme ?? "system";
  preferences.set({ boardTheme: board, pieceSet: pieces });
}

/** Waits out any outage, since a frame has no button to reload it. */
async function loadGame() {
  for (let failures = 0; ; failures++) {
    try {
      const [{ game }] = await Promise.all([call("Game/GetGame", { gameId }), loadVariants()]);
      return game;
    } catch (error) {
      if (!mayPass(error) && !needsToken(error)) throw error;
      await pause(backOff(failures));
    }
  }
}

/** @param {Api.Game} first */
function showGame(first) {
  const table = createTable(first);
  fill(byId("page"), table);
  /** @type {Api.Game | undefined} */
  let told;
  table.game.follow((game) => {
    if (told && told.version === game.version) return;
    tellHost("changed", { game });
    if (game.outcome && !told?.outcome) tellHost("ended", { game });
    told = game;
  });
}

/** @param {unknown} error */
function showFailure(error) {
  if (!(error instanceof ApiError)) throw error;
  const isUnknown = ["not_found", "invalid_argument"].includes(error.code);
  const message = isUnknown ? "There is no such game." : error.message;
  fill(byId("page"), h("p.failure", { role: "alert" }, message));
  tellHost("failed", { message });
}

chooseLooks();
// A token that has run out is for the host to replace, and nothing that the player could mend.
showRefusals((error) => !needsToken(error));
showConnection();
guardAgainstStrayPresses();
acceptTokens();
forEachLogin(deliverMoves);
fill(byId("page"), loading());
loadGame().then(showGame, showFailure);
