// Tells a suspended or muted player what has happened, why, and until when.
/** @import { Content } from "./ui/dom.js" */
import { isRegistered, login, refusedGuest, suspension } from "./api/login.js";
import { every } from "./api/wait.js";
import { latestNotices, readNotices } from "./inbox.js";
import { button, row } from "./ui/controls.js";
import { byId, h, link, patch } from "./ui/dom.js";
import { dateTime } from "./ui/format.js";
import { sentence } from "./ui/phrases.js";

const EXPIRY_CHECK_MS = 10_000;

const contactLink = () => link("/contact", "Write to the admins");

/** @param {string | undefined} endTime */
const isInForce = (endTime) => Date.parse(endTime ?? "") > Date.now();

function suspensionBar() {
  const { endTime, reason } = suspension.get();
  if (!endTime || login.get().token) return undefined;
  const isGuest = Boolean(refusedGuest.get().token);
  const dismissal = !isGuest && button("Dismiss", () => suspension.set({}));
  if (!isInForce(endTime))
    return (
      dismissal && h("div.bar", h("p", "Your suspension has ended. ", link("/login", "Log in"), " again."), dismissal)
    );
  return h(
    "div.bar",
    h(
      "div",
      h("p", h("b", `An admin has suspended your ${isGuest ? "guest " : ""}account until `, dateTime(endTime), ".")),
      reason && h("p", "The reason: ", h("bdi.written", reason)),
      h("p", isGuest ? "This browser keeps it, and logs you in when that ends." : "You can log in again after that."),
    ),
    row(contactLink(), dismissal),
  );
}

export function showSuspension() {
  const place = byId("suspension");
  function draw() {
    const wasEmpty = !place.hasChildNodes();
    patch(place, suspensionBar());
    if (wasEmpty && place.hasChildNodes()) scrollTo(0, 0);
  }
  login.follow(({ token }) => token && suspension.get().endTime && suspension.set({}));
  for (const store of [login, suspension, refusedGuest]) store.follow(draw);
  setInterval(draw, EXPIRY_CHECK_MS);
}

/** @returns {Content} */
function muteText() {
  const latest = latestNotices
    .get()
    ?.find(({ kind }) => kind === "NOTICE_KIND_MUTED" || kind === "NOTICE_KIND_MUTE_LIFTED");
  const isMuted = latest?.kind === "NOTICE_KIND_MUTED" && latest.sentence?.some(({ time }) => isInForce(time));
  return isMuted && h("p.warning", sentence(latest.sentence), " ", contactLink(), ".");
}

/**
 * For above a box that a muted player cannot send. It is empty for everyone else.
 * @param {AbortSignal} signal
 */
export function muteNote(signal) {
  const element = h("div.mute-note");
  const draw = () => patch(element, muteText());
  latestNotices.follow(draw, signal);
  every(EXPIRY_CHECK_MS, signal, draw);
  // Without the note, the refusal of a message still says it all.
  if (isRegistered() && !latestNotices.get()) readNotices().catch(() => {});
  return element;
}
