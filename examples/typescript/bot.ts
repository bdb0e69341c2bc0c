// A bot that plays at random. docs/clients.md shows how to run it.
import { randomInt, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type CallOptions, Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-node";
import { ChallengeService, ChallengeStatus } from "./gen/turnstone/v1/challenge_pb.js";
import { Color, EndReason, Variant } from "./gen/turnstone/v1/common_pb.js";
import { type Game, GameService } from "./gen/turnstone/v1/game_pb.js";
import { MatchmakingService, TicketStatus } from "./gen/turnstone/v1/matchmaking_pb.js";
import { PlayerService } from "./gen/turnstone/v1/player_pb.js";

function chooseMove(game: Game) {
  return game.legalMoves[randomInt(game.legalMoves.length)];
}

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

const { TURNSTONE_URL: baseUrl = "http://127.0.0.1:8080", TURNSTONE_NAME: name, TURNSTONE_PASSWORD: password } = process.env;
if (!name || !password) fail("Set TURNSTONE_NAME and TURNSTONE_PASSWORD.");
const transport = createConnectTransport({ baseUrl, httpVersion: "2", pingIntervalMs: 20_000, pingTimeoutMs: 10_000 });
const players = createClient(PlayerService, transport);
const matchmaking = createClient(MatchmakingService, transport);
const challenges = createClient(ChallengeService, transport);
const games = createClient(GameService, transport);
const headers = new Headers();
// Any other code means an outage, a limit, or a state that has moved on.
const finalCodes = [Code.InvalidArgument, Code.Unauthenticated, Code.PermissionDenied, Code.NotFound, Code.Unimplemented];

/** Repeats `task` until it has a result. A stream starts with the present state, so nothing is missed. */
async function keepTrying<T>(task: (options: CallOptions) => Promise<T | undefined>): Promise<T> {
  for (; ; await sleep(1000)) {
    const attempt = new AbortController();
    try {
      const result = await task({ headers, signal: attempt.signal });
      if (result !== undefined) return result;
    } catch (error) {
      if (!(error instanceof ConnectError)) throw error;
      if (finalCodes.includes(error.code)) fail(error.rawMessage);
      console.error("Trying again:", error.rawMessage);
    } finally {
      attempt.abort(); // Leaving a loop does not close its stream.
    }
  }
}

const { player: me, token } = await keepTrying(() =>
  players.register({ name, password, bot: true }).catch((error: unknown) => {
    if (ConnectError.from(error).code !== Code.AlreadyExists) throw error;
    return players.login({ name, password });
  }),
);
headers.set("authorization", `Bearer ${token}`);
console.log("Signed in as", me?.name);

async function moveIfDue(game: Game, options: CallOptions) {
  if (game.outcome || (game.turn === Color.BLACK ? game.black : game.white)?.id !== me?.id) return;
  const seen = { ply: game.moves.length, takebackCount: game.takebackCount }; // These make a retry safe.
  await games.makeMove({ gameId: game.id, move: chooseMove(game), ...seen }, options);
}

if (process.argv.includes("--queue")) {
  const fischer = { case: "fischer", value: { initial: { seconds: 180n }, increment: { seconds: 2n } } } as const;
  // With a request id, a repeat finds the same ticket.
  const request = { variant: Variant.BREAKTHROUGH, timeControl: { kind: fischer }, requestId: randomUUID() };
  const gameId = await keepTrying(async (options) => {
    const { ticket } = await matchmaking.createTicket(request, options);
    for await (const { event } of matchmaking.watchTicket({ ticketId: ticket?.id }, options)) {
      if (event.case === "ticket" && event.value.status !== TicketStatus.WAITING) return event.value.gameId;
    }
  });
  if (!gameId) fail("The ticket closed unmatched.");
  const outcome = await keepTrying(async (options) => {
    for await (const { event } of games.watchGame({ gameId }, options)) {
      if (event.case !== "game") continue;
      if (event.value.outcome) return event.value.outcome;
      await moveIfDue(event.value, options);
    }
  });
  console.log("Game over:", EndReason[outcome.reason]);
  process.exit(0); // The open connection would keep Node running.
} else {
  void keepTrying(async (options) => {
    for await (const { event } of challenges.watchChallenges({}, options)) {
      if (event.case !== "challenge" || event.value.status !== ChallengeStatus.PENDING) continue;
      if (event.value.opponent?.id === me?.id) await challenges.acceptChallenge({ challengeId: event.value.id }, options);
    }
  });
  await keepTrying(async (options) => {
    for await (const { event } of games.watchMyGames({}, options)) {
      if (event.case === "game") await moveIfDue(event.value, options);
    }
  });
}
