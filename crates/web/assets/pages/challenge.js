/** @import { Page } from "../router.js" */
import { isPending, myChallenges } from "../activity.js";
import { call } from "../api/call.js";
import { isMe, isRegistered } from "../api/login.js";
import { every } from "../api/wait.js";
import { boardPicture } from "../board/board.js";
import { challengeObstacle, myRatings } from "../eligibility.js";
import { awaitLiveGame } from "../game/follow.js";
import { challengeButtons } from "../game/lists.js";
import { colorName } from "../game/sides.js";
import { accountButton } from "../gate.js";
import { ifStillHere, navigate } from "../router.js";
import { button, copyButton, linkButton, row } from "../ui/controls.js";
import { h, patch } from "../ui/dom.js";
import { copyable } from "../ui/form.js";
import { dateTime, playerLink, ratingRangeText } from "../ui/format.js";
import { facts, lead, narrowPage } from "../ui/layout.js";
import { loadVariants, termsText, withGame } from "../variants.js";

const POLL_MS = 3000;

/** @type {Partial<Record<Api.ChallengeStatus, string>>} */
const ENDINGS = {
  CHALLENGE_STATUS_ACCEPTED: "Someone else has accepted this challenge.",
  CHALLENGE_STATUS_DECLINED: "This challenge was declined.",
  CHALLENGE_STATUS_CANCELLED: "This challenge was cancelled.",
  CHALLENGE_STATUS_EXPIRED: "This challenge has expired.",
};

/** @param {Api.Challenge} challenge */
const isMine = ({ challenger, opponent }) => isMe(challenger) || isMe(opponent);

/**
 * The buttons for a pending challenge, or why the viewer cannot accept it.
 * @param {Api.Challenge} challenge
 * @param {Api.Rating[]} ratings The viewer's.
 */
export function answersTo(challenge, ratings) {
  const obstacle = challengeObstacle(challenge, ratings);
  if (obstacle) return h("span.muted", obstacle);
  const needsAccount = challenge.open && challenge.rated && !isRegistered();
  return needsAccount ? row(accountButton("to accept")) : challengeButtons(challenge);
}

/**
 * @param {Api.Challenge} challenge
 * @param {Api.Rating[]} ratings The viewer's.
 */
function describe(challenge, ratings) {
  const { challenger, opponent, color, status, expireTime, ratingRange, gameId } = challenge;
  if (!isPending(challenge)) {
    return [
      h("p", { role: "status" }, status && ENDINGS[status]),
      row(
        linkButton(withGame("/play", challenge.variant), "Find another game", "primary"),
        gameId && linkButton(`/game/${gameId}`, "Watch the game"),
      ),
    ];
  }
  return [
    h(
      "p",
      playerLink(challenger),
      " challenges ",
      opponent ? playerLink(opponent) : "anyone",
      color ? `, and plays ${colorName(color)}.` : ". Colours are by lot.",
    ),
    h("p.muted", facts(ratingRangeText(ratingRange), ["Open until ", dateTime(expireTime)])),
    isMe(challenger) && h("p", "The game opens here as soon as it is accepted."),
    answersTo(challenge, ratings),
  ];
}

/** @param {Api.Challenge} challenge The viewer's own, and open. */
function sharing({ id: challengeId, variant, unlisted }) {
  const address = copyable("Send this link to a friend", location.href, {
    hint: unlisted
      ? "Only someone with this link can accept it."
      : "It is also in the waiting room, where anyone may accept it.",
  });
  const startAgain = () =>
    call("Challenge/CancelChallenge", { challengeId }).then(
      ifStillHere(() => navigate(withGame("/play/new", variant) + (unlisted ? "&unlisted" : ""), { replace: true })),
    );
  return h("div.form", address, row(copyButton(address.control), button("Change the game or clock", startAgain)));
}

/** @type {Page} */
export async function challenge({ key: challengeId, signal }) {
  const read = async () => (await call("Challenge/GetChallenge", { challengeId })).challenge;
  const first = await read();
  const [ratings] = await Promise.all([first.ratingRange ? myRatings() : [], loadVariants(first.variant)]);
  if (first.speed === "SPEED_LIVE" && isMe(first.challenger)) awaitLiveGame(read, isPending, signal);
  const body = h("div.form");
  const share = isMe(first.challenger) && first.open && sharing(first);
  let latest = first;
  /** @param {Api.Challenge | undefined} next */
  function show(next) {
    if (signal.aborted) return;
    if (next && isPending(latest)) latest = next;
    if (share) share.hidden = !isPending(latest);
    if (latest.gameId && (first.gameId || isMine(latest))) navigate(`/game/${latest.gameId}`, { replace: true });
    else patch(body, describe(latest, ratings));
  }
  myChallenges.follow((all) => show(all?.find(({ id }) => id === challengeId)), signal);
  // Only its own players hear of a challenge's end.
  if (!isMine(first))
    every(POLL_MS, signal, () => isPending(latest) && !document.hidden && read().then(show, () => {}));
  const start =
    first.startPosition &&
    boardPicture({ variant: first.variant, label: "The start position" }, { position: first.startPosition });
  return narrowPage("Challenge", lead(termsText(first)), start, share, body);
}
