import { followActivity, isPending } from "./activity.js";
import { lease } from "./api/lease.js";
import { isMe, me } from "./api/login.js";
import { ApiError, callOnce, reachable } from "./api/transport.js";
import { startMasthead } from "./masthead.js";
import { colorScheme, loadPreferences } from "./preferences.js";
import { navigate, refresh, startRouter } from "./router.js";
import { routes } from "./routes.js";
import { forEachLogin, refreshIdentity } from "./session.js";
import { byId, fill, link } from "./ui/dom.js";
import { loading } from "./ui/layout.js";
import { toast } from "./ui/notices.js";

const PROBE_MS = 3000;

/** @param {Api.Game} game */
function onGame(game) {
  const path = `/game/${game.id}`;
  if (game.outcome || location.pathname === path) return;
  // A live game allows 30 seconds for the first move. These pages either hold a game or lead to theirs.
  const isOccupied = /^\/(game|match|challenge)\//.test(location.pathname);
  if (game.speed === "SPEED_LIVE" && lease.get() && !isOccupied) navigate(path);
  else toast("A game has started. ", link(path, "Open it"));
}

/** @param {Api.Challenge} challenge */
function onChallenge(challenge) {
  if (!isPending(challenge) || !isMe(challenge.opponent)) return;
  toast(`${challenge.challenger?.name} challenges you. `, link(`/challenge/${challenge.id}`, "See the terms"));
}

function showConnection() {
  reachable.follow((yes) => fill(byId("connection"), !yes && "Offline. Reconnecting…"));
  addEventListener("offline", () => reachable.set(false));
  // A page without a stream would never learn that the server is back.
  setInterval(() => reachable.get() || callOnce("Rules/ListVariants", {}).catch(() => {}), PROBE_MS);
}

// The one place where a refusal that nothing else handles reaches the player.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof ApiError)) return;
  event.preventDefault();
  toast(event.reason.message);
});

colorScheme.follow((scheme) => {
  document.documentElement.dataset.scheme = scheme;
});
showConnection();
startMasthead();
startRouter(routes);
refreshIdentity();
forEachLogin((signal) => {
  followActivity(signal, { onGame, onChallenge });
  loadPreferences();
  // Whatever is on show belonged to the login that has ended.
  const owner = me();
  signal.addEventListener("abort", () => {
    if (isMe(owner)) return;
    fill(byId("page"), loading());
    refresh();
  });
});
