/** @import { Page } from "../router.js" */

import { call } from "../api/call.js";
import { isMe, isRegistered, login } from "../api/login.js";
import { ApiError } from "../api/transport.js";
import { pause } from "../api/wait.js";
import { watch } from "../api/watch.js";
import { entryObstacle, myRatings } from "../eligibility.js";
import { admits, connectCommand, unratedNote } from "../entrants.js";
import { accountButton } from "../gate.js";
import { removeFromTournament, renameTournament, stopTournament } from "../moderation/competitions.js";
import { ifStillHere, refresh } from "../router.js";
import { roundBreak } from "../tournament/break.js";
import { downloadButtons } from "../tournament/downloads.js";
import { invitationPanel } from "../tournament/invitations.js";
import { liveBoards } from "../tournament/live-boards.js";
import { readResults } from "../tournament/results.js";
import { mayOrganise } from "../tournament/roles.js";
import { furtherTermsOf, progressOf, termsOf, titleOf } from "../tournament/summary.js";
import { button, guardedButton, row } from "../ui/controls.js";
import { fill, h, patch } from "../ui/dom.js";
import { dateTime, nameText, playerLink, ratingRangeText } from "../ui/format.js";
import { facts, lead, page } from "../ui/layout.js";

/** @typedef {{ ratings: Api.Rating[], joinCode?: string, isLinkDead: boolean }} Entrant What the viewer brings to an entry. */

const LEAST_REST_MS = 250;
const MOST_REST_MS = 5000;

/** @param {Api.Tournament} tournament */
const isOpen = ({ status }) => status === "TOURNAMENT_STATUS_OPEN";

/** @param {Api.Tournament} tournament */
const isUnfinished = (tournament) => isOpen(tournament) || tournament.status === "TOURNAMENT_STATUS_RUNNING";

/** @param {Api.Tournament} tournament */
const mayStart = ({ settings, playerCount = 0 }) => !settings?.startTime && playerCount >= (settings?.minPlayers ?? 2);

/** @param {Api.Tournament} tournament */
function startQuestion({ settings, roundCount = 0 }) {
  const question = "Start with those who have entered?";
  if (roundCount >= (settings?.rounds ?? 0)) return question;
  return `${question} They are too few for ${settings?.rounds} rounds, so it would end after round ${roundCount}.`;
}

/**
 * @param {Api.Tournament} tournament
 * @returns {import("../tournament/tables.js").Columns}
 */
function removalColumn(tournament) {
  // An admin gives a reason, unless the tournament is their own and has yet to start.
  if (login.get().admin && isUnfinished(tournament) && !(isOpen(tournament) && isMe(tournament.organiser)))
    return {
      Entry: ({ player, status }) =>
        !isMe(player) &&
        status === "ENTRY_STATUS_JOINED" &&
        button("Remove", () => removeFromTournament(tournament, player)),
    };
  if (!isOpen(tournament) || !mayOrganise(tournament)) return {};
  return {
    Entry: ({ player }) =>
      !isMe(player) &&
      guardedButton("Remove", `Take ${nameText(player)} out of this tournament?`, () =>
        call("Tournament/WithdrawFromTournament", { tournamentId: tournament.id, playerId: player?.id }),
      ),
  };
}

/**
 * Why the viewer has no more games here, if they have none.
 * @param {Api.Tournament} tournament
 * @param {number | undefined} outInRound
 */
function exitText({ myEntryStatus }, outInRound) {
  if (myEntryStatus === "ENTRY_STATUS_WITHDRAWN") return "You are withdrawn from this tournament.";
  if (myEntryStatus === "ENTRY_STATUS_ABSENT") return "You were dropped for making no move in a round.";
  return outInRound && `You were knocked out in round ${outInRound}.`;
}

/**
 * The way in for a viewer who is not playing here, or why they have none.
 * @param {Api.Tournament} tournament
 * @param {Entrant} entrant
 */
function wayIn(tournament, { ratings, joinCode, isLinkDead }) {
  const { id: tournamentId, takesEntries, myEntryStatus, organiser, settings } = tournament;
  if (!takesEntries || myEntryStatus === "ENTRY_STATUS_WITHDRAWN") return undefined;
  const isUninvited = settings?.invitationOnly && !myEntryStatus && !isMe(organiser);
  const askOrganiser = ["ask ", playerLink(organiser) || "the organiser", " for an invitation."];
  if (isUninvited && isLinkDead) return h("span", "This link no longer lets anyone in. To enter, ", askOrganiser);
  if (!admits(settings?.entrants)) return undefined;
  async function join() {
    const redraw = ifStillHere(refresh);

    // The page then says why there is no way in.
    await call("Tournament/JoinTournament", { tournamentId, joinCode }).catch((error) => {
      if (!(error instanceof ApiError && error.reason === "NOT_INVITED")) throw error;
    });
    return redraw(undefined);
  }
  if (myEntryStatus === "ENTRY_STATUS_ABSENT") return button("Come back", join, "primary");
  const obstacle = entryObstacle(tournament, ratings);
  if (obstacle) return h("span.muted", obstacle);
  if (!isRegistered()) return accountButton("to enter");
  if (isUninvited && !joinCode) return h("span", "To enter, ", askOrganiser);
  return button(isOpen(tournament) ? "Enter" : "Enter late", join, "primary");
}

/**
 * @param {Api.Tournament} tournament
 * @param {Entrant} entrant
 */
function entryButtons(tournament, entrant) {
  const { id: tournamentId, takesEntries, myEntryStatus, organiser, settings } = tournament;
  /** @param {"Tournament/WithdrawFromTournament" | "Tournament/StartTournament" | "Tournament/CancelTournament"} method */
  const request = (method) => () => call(method, { tournamentId }).then(ifStillHere(refresh));
  const withdraw = request("Tournament/WithdrawFromTournament");
  const joined = myEntryStatus === "ENTRY_STATUS_JOINED";
  const entry = [
    !joined && wayIn(tournament, entrant),
    takesEntries && myEntryStatus === "ENTRY_STATUS_INVITED" && button("Decline the invitation", withdraw),
  ];
  if (!isUnfinished(tournament)) return undefined;
  if (!isOpen(tournament))
    return joined
      ? guardedButton("Withdraw", "This resigns your running games here, and you cannot come back.", withdraw)
      : entry;
  return row(
    joined ? button("Withdraw", withdraw) : entry,
    mayOrganise(tournament) &&
      mayStart(tournament) &&
      guardedButton("Start now", startQuestion(tournament), request("Tournament/StartTournament")),
    // An admin can stop it with a reason, so needs this only to end a series.
    (isMe(organiser) || (mayOrganise(tournament) && settings?.recurring)) &&
      guardedButton(
        "Call it off",
        "Cancel this tournament, and end its series?",
        request("Tournament/CancelTournament"),
      ),
  );
}

/** @param {Api.Tournament} tournament */
const adminButtons = (tournament) =>
  login.get().admin &&
  row(
    button("Rename", () => renameTournament(tournament)),
    isUnfinished(tournament) && button("Stop the tournament", () => stopTournament(tournament)),
  );

/** @param {Api.Tournament} tournament */
function particulars(tournament) {
  const { settings, organiser, startTime, cancelReason } = tournament;
  const start = isOpen(tournament) && [
    settings?.startTime ? "Starts " : "Starts when full, at the latest ",
    dateTime(startTime),
  ];
  return h(
    "p",
    facts(
      h("b", progressOf(tournament)),
      cancelReason,
      start,
      ratingRangeText(settings?.ratingRange),
      organiser && ["Held by ", playerLink(organiser)],
      settings?.rated && unratedNote(settings.entrants),
    ),
  );
}

/**
 * Like `fill`, but each table stays scrolled to where it was.
 * @param {HTMLElement} parent
 * @param {import("../ui/dom.js").Content} tables
 */
function replaceTables(parent, tables) {
  const scrollers = () => [...parent.querySelectorAll(".scroller")];
  const places = scrollers().map(({ scrollLeft, scrollTop }) => ({ left: scrollLeft, top: scrollTop }));
  fill(parent, tables);
  for (const [index, scroller] of scrollers().entries()) scroller.scrollTo(places[index]);
}

/** @type {Page} */
export async function tournament({ key: tournamentId, query, signal }) {
  const joinCode = query.get("join") || undefined;
  let { tournament: latest, joinCodeValid } = await call("Tournament/GetTournament", { tournamentId, joinCode });
  const ratings = latest.takesEntries && latest.settings?.ratingRange ? await myRatings() : [];
  const entrant = { ratings, joinCode, isLinkDead: Boolean(joinCode && !joinCodeValid) };
  const [head, controls, body] = [h("div"), h("div"), h("div.tournament-tables")];
  const title = h("span");
  const invitations = isMe(latest.organiser) && invitationPanel(latest, signal);
  const command = connectCommand(
    latest.settings?.entrants,
    "tournament",
    tournamentId,
    latest.settings?.invitationOnly,
  );
  const downloads = downloadButtons(latest);
  /** @type {import("../ui/paging.js").Depths} */
  const depths = new Map();
  /** @type {Api.Tournament | undefined} */
  let shown;
  let isCatchingUp = false;

  /**
   * @param {Api.Tournament} drawn
   * @returns {ReturnType<typeof readResults>}
   */
  async function read(drawn) {
    const asked = `${[...depths]}`;
    const results = await readResults(drawn, query, { more: removalColumn(drawn), depths });
    // "Show more" may have been pressed meanwhile.
    return asked === `${[...depths]}` ? results : read(drawn);
  }

  async function draw() {
    const drawn = latest;
    const results = await read(drawn);
    const exit = exitText(drawn, results.outInRound);
    patch(
      head,
      particulars(drawn),
      h("p.muted", furtherTermsOf(drawn)),
      row(exit && h("span", exit), !results.outInRound && entryButtons(drawn, entrant), adminButtons(drawn)),
    );
    patch(title, titleOf(drawn));
    // Not after each result, which would close the list of rounds.
    if (drawn.round !== shown?.round) fill(controls, results.controls);
    replaceTables(body, results.tables);
    for (const part of [invitations, command]) if (part) part.hidden = !drawn.takesEntries;
    downloads.hidden = !drawn.round;
    shown = drawn;
  }

  /** Bots can finish games faster than a large table loads, so it draws one state at a time and rests in between. */
  async function catchUp() {
    if (isCatchingUp) return;
    isCatchingUp = true;
    try {
      while (shown !== latest && !signal.aborted) {
        const began = performance.now();
        await draw();
        await pause(Math.min(2 * (performance.now() - began) + LEAST_REST_MS, MOST_REST_MS), signal);
      }
    } finally {
      isCatchingUp = false;
    }
  }

  const [boards] = await Promise.all([liveBoards(() => latest, signal), draw()]);
  watch("Tournament/WatchTournament", { tournamentId }, signal, ({ tournament: next }) => {
    if (next && (next.version ?? 0) > (latest.version ?? 0)) latest = next;
    return catchUp();
  });
  const interval = roundBreak(() => latest, signal);
  return page(title, lead(termsOf(latest)), head, interval, boards, command, invitations, downloads, controls, body);
}
