// A bot that plays at random. docs/clients.md shows how to run it.
import { randomInt } from "node:crypto";
import { createConnectTransport } from "@connectrpc/connect-node";
import { Client, Code, ErrorReason, TurnstoneError } from "turnstone-client";
import { ChallengeService, ChallengeStatus } from "turnstone-client/v1/challenge_pb";
import { Color, EndReason, Variant } from "turnstone-client/v1/common_pb";
import { type Game, GameService } from "turnstone-client/v1/game_pb";
import { MatchmakingService } from "turnstone-client/v1/matchmaking_pb";
import { PlayerService } from "turnstone-client/v1/player_pb";

function chooseMove(game: Game) {
  return game.legalMoves[randomInt(game.legalMoves.length)];
}

function fail(cause: unknown): never {
  console.error(cause instanceof TurnstoneError ? cause.message : cause);
  process.exit(1);
}

/** A game or a challenge may have moved on meanwhile, or the bot may have as many games as it can. */
function forgive(error: TurnstoneError) {
  if (![Code.Aborted, Code.FailedPrecondition, Code.ResourceExhausted].includes(error.code)) throw error;
  console.error(error.message);
}

const { TURNSTONE_URL: baseUrl = "http://127.0.0.1:8080", TURNSTONE_NAME: name, TURNSTONE_PASSWORD: password } = process.env;
if (!name || !password) fail("Set TURNSTONE_NAME and TURNSTONE_PASSWORD.");
console.error("Connecting to", baseUrl);
// One HTTP/2 connection carries all calls, and pings drop it if it dies silently.
const transport = createConnectTransport({ baseUrl, httpVersion: "2", pingIntervalMs: 20_000, pingTimeoutMs: 10_000 });
// The client retries calls and resumes streams, here for as long as an outage lasts.
const visitor = new Client(transport, { patienceMs: Infinity });
const players = visitor.service(PlayerService);
const { player: me, token } = await players
  .register({ name, password, bot: true })
  .catch((error: TurnstoneError) =>
    error.reason === ErrorReason.NAME_TAKEN ? players.login({ name, password }) : fail(error),
  )
  .catch(fail);
console.log("Signed in as", me?.name);
const client = visitor.withToken(token);
const games = client.service(GameService);

async function moveIfDue(game: Game) {
  if (game.outcome || (game.turn === Color.BLACK ? game.black : game.white)?.id !== me?.id) return;
  const seen = { ply: game.moves.length, takebackCount: game.takebackCount }; // These make a retry safe.
  await games.makeMove({ gameId: game.id, move: chooseMove(game), ...seen }).catch(forgive);
}

async function playOneGame() {
  const matchmaking = client.service(MatchmakingService);
  const fischer = { case: "fischer", value: { initial: { seconds: 180n }, increment: { seconds: 2n } } } as const;
  let { ticket } = await matchmaking.createTicket({ variant: Variant.BREAKTHROUGH, timeControl: { kind: fischer } });
  for await (const { event } of matchmaking.watchTicket({ ticketId: ticket?.id })) {
    if (event.case === "ticket") ticket = event.value;
  }
  for await (const { event } of games.watchGame({ gameId: ticket?.gameId || fail("The ticket closed unmatched.") })) {
    if (event.case !== "game") continue;
    if (event.value.outcome) console.log("Game over:", EndReason[event.value.outcome.reason]);
    await moveIfDue(event.value);
  }
}

async function acceptChallenges() {
  const challenges = client.service(ChallengeService);
  for await (const { event } of challenges.watchChallenges({})) {
    if (event.case !== "challenge" || event.value.status !== ChallengeStatus.PENDING) continue;
    if (event.value.opponent?.id === me?.id)
      await challenges.acceptChallenge({ challengeId: event.value.id }).catch(forgive);
  }
}

async function playAllGames() {
  for await (const { event } of games.watchMyGames({})) {
    if (event.case === "game") await moveIfDue(event.value);
  }
}

await Promise.all(process.argv.includes("--queue") ? [playOneGame()] : [acceptChallenges(), playAllGames()]).catch(fail);
process.exit(0); // The open connection would keep Node running.
