/** @import { Page } from "../router.js" */

import { call } from "../api/call.js";
import { isMe, isRegistered, login } from "../api/login.js";
import { ApiError } from "../api/transport.js";
import { pause } from "../api/wait.js";
import { watch } from "../api/watch.js";
import { entryObstacle, myRatings } from "../eligibility.js";
import { admits, connectCommand, entrantsText, unratedNote } from "../entrants.js";
import { isComputer } from "../game/sides.js";
import { accountButton } from "../gate.js";
import { removeFromTournament, renameTournament, stopTournament } from "../moderation/competitions.js";
import { ifStillHere, refresh } from "../router.js";
import { downloadButtons } from "../tournament/downloads.js";
import { liveBoards } from "../tournament/live-boards.js";
import { readResults } from "../tournament/results.js";
import { furtherTermsOf, progressOf, termsOf, titleOf } from "../tournament/summary.js";
import { button, guardedButton, row } from "../ui/controls.js";
import { fill, h, patch } from "../ui/dom.js";
import { playerField } from "../ui/fields.js";
import { form } from "../ui/form.js";
import { dateTime, nameText, playerLink, playerName, ratingRangeText } from "../ui/format.js";
import { disclosure, facts, lead, page } from "../ui/layout.js";

const LEAST_REST_MS = 250;
const MOST_REST_MS = 5000;

/** @param {Api.Tournament} tournament */
const isOpen = ({ status }) => status === "TOURNAMENT_STATUS_OPEN";

/** @param {Api.Tournament} tournament */
const isUnfinished = (tournament) => isOpen(tournament) || tournament.status === "TOURNAMENT_STATUS_RUNNING";

/** @param {Api.Tournament} tournament */
const mayOrganise = ({ organiser }) => isMe(organiser) || login.get().admin;

/** @param {Api.Tournament} tournament */
const mayStart = ({ settings, playerCount = 0 }) => !settings?.startTime && playerCount >= (settings?.minPlayers ?? 2);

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
 * @param {Api.Tournament} tournament
 * @param {Api.Rating[]} ratings The viewer's.
 */
function entryButtons(tournament, ratings) {
  const { id: tournamentId, status, myEntryStatus, organiser, settings } = tournament;
  /** @param {"Tournament/JoinTournament" | "Tournament/WithdrawFromTournament" | "Tournament/StartTournament" | "Tournament/CancelTournament"} method */
  const request = (method) => () => call(method, { tournamentId }).then(ifStillHere(refresh));
  const withdraw = request("Tournament/WithdrawFromTournament");
  const joined = myEntryStatus === "ENTRY_STATUS_JOINED";
  if (status === "TOURNAMENT_STATUS_RUNNING")
    return joined && row(guardedButton("Withdraw", "This resigns your running games here.", withdraw));
  if (!isOpen(tournament)) return undefined;
  const isAdmitted = admits(settings?.entrants);
  const obstacle = entryObstacle(tournament, ratings);
  const refusal = obstacle && h("span.muted", obstacle);
  if (!isRegistered()) return isAdmitted && row(refusal || accountButton("to enter"));
  const invited = myEntryStatus === "ENTRY_STATUS_INVITED";
  const entry =
    !settings?.invitationOnly || invited || isMe(organiser)
      ? button("Enter", request("Tournament/JoinTournament"), "primary")
      : h("span", "To enter, ask ", playerLink(organiser) || "the organiser", " for an invitation.");
  return row(
    joined ? button("Withdraw", withdraw) : isAdmitted && (refusal || entry),
    invited && button("Decline the invitation", withdraw),
    mayOrganise(tournament) &&
      mayStart(tournament) &&
      guardedButton("Start now", "Start with those who have entered?", request("Tournament/StartTournament")),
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

/**
 * Why this player could not enter. The server would drop the invitation without a word.
 * @param {Api.Player} player
 * @param {Api.Entrants | undefined} entrants
 */
function obstacleFor(player, entrants) {
  if (!admits(entrants, player)) return `This tournament is ${entrantsText(entrants).toLowerCase()}.`;
  if (player.kind === "PLAYER_KIND_GUEST") return "A guest must register first.";
  return isComputer(player) && "The site’s own bots do not enter tournaments.";
}

/** @param {Api.Tournament} tournament */
function invitationForm({ id: tournamentId, settings }) {
  const player = playerField("Player");
  return form(player, "Invite", async () => {
    const found = await player.find();
    const obstacle = obstacleFor(found, settings?.entrants);
    if (obstacle)
      throw new ApiError({ code: "failed_precondition", message: `${found.name} cannot enter. ${obstacle}` });
    await call("Tournament/InviteToTournament", { tournamentId, playerIds: [found.id] });
    if (player.value.trim().toLowerCase() === found.name?.toLowerCase()) player.value = "";
    return [playerName(found), " is invited."];
  });
}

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
  let { tournament: latest } = await call("Tournament/GetTournament", { tournamentId });
  const ratings = isOpen(latest) && latest.settings?.ratingRange ? await myRatings() : [];
  const [head, controls, body] = [h("div"), h("div"), h("div.tournament-tables")];
  const title = h("span");
  const invitations = isMe(latest.organiser) && disclosure("Invite a player", invitationForm(latest));
  const command = connectCommand(latest.settings?.entrants, "tournament", tournamentId);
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
      row(exit ? h("span", exit) : entryButtons(drawn, ratings), adminButtons(drawn)),
    );
    patch(title, titleOf(drawn));
    // Not after each result, which would close the list of rounds.
    if (drawn.round !== shown?.round) fill(controls, results.controls);
    replaceTables(body, results.tables);
    for (const part of [invitations, command]) if (part) part.hidden = !isOpen(drawn);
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
  return page(title, lead(termsOf(latest)), head, boards, command, invitations, downloads, controls, body);
}
