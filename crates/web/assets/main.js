import { followActivity, isPending } from "./activity.js";
import { isMe, isRegistered, me } from "./api/login.js";
import { showBranding } from "./branding.js";
import { deliverMoves } from "./game/outbox.js";
import { keepSearching } from "./game/search.js";
import { goIfFree, showStartAlerts } from "./game/start-alert.js";
import { awaitSuspendedGuest } from "./guest.js";
import { followInbox } from "./inbox.js";
import { startMasthead } from "./masthead.js";
import { showNoticeBar } from "./notice-bar.js";
import { colorScheme, loadPreferences } from "./preferences.js";
import { keepNotifications } from "./push/device.js";
import { refresh, startRouter } from "./router.js";
import { fetchGamePage, routes } from "./routes.js";
import { showSuspension } from "./sanctions.js";
import { forEachLogin, refreshIdentity } from "./session.js";
import { followSiteChanges } from "./site-changes.js";
import { showConnection, showRefusals } from "./trouble.js";
import { byId, fill, link } from "./ui/dom.js";
import { playerName } from "./ui/format.js";
import { loading } from "./ui/layout.js";
import { toast } from "./ui/notices.js";
import { guardAgainstStrayPresses } from "./ui/stray-presses.js";

/** @param {Api.Game} game */
function onGame(game) {
  const path = `/game/${game.id}`;
  if (game.outcome || location.pathname === path) return;
  if (game.speed === "SPEED_LIVE") goIfFree(game);
  else toast("A game has started. ", link(path, "Open it"));
}

/** @param {Api.Challenge} challenge */
function onChallenge(challenge) {
  if (!isPending(challenge) || !isMe(challenge.opponent)) return;
  toast(playerName(challenge.challenger), " challenges you. ", link(`/challenge/${challenge.id}`, "See the terms"));
}

colorScheme.follow((scheme) => {
  document.documentElement.dataset.scheme = scheme;
});
// A suspension has a bar of its own.
showRefusals(({ reason, sanction }) => !(reason === "TOKEN_INVALID" && sanction));
showConnection();
showBranding();
startMasthead();
showSuspension();
showNoticeBar();
showStartAlerts();
guardAgainstStrayPresses();
const firstPage = startRouter(routes);
followSiteChanges();
refreshIdentity();
awaitSuspendedGuest();
forEachLogin((signal) => {
  fetchGamePage().then(() => signal.aborted || followActivity(signal, { onGame, onChallenge }));
  if (isRegistered()) followInbox(signal);
  deliverMoves(signal);
  keepSearching(signal);
  loadPreferences();
  keepNotifications(firstPage, signal);
  // Whatever is on show belonged to the login that has ended.
  const owner = me();
  signal.addEventListener("abort", () => {
    if (isMe(owner)) return;
    fill(byId("page"), loading());
    refresh();
  });
});
