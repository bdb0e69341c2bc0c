// A game through a crash of the real server, for Node and for a browser. test_typescript_sdk.py has what to expect.
import { Client, Code, ErrorReason, TurnstoneError } from "turnstone-client";
import { EndReason, Variant } from "turnstone-client/v1/common_pb";
import { EventService } from "turnstone-client/v1/event_pb";
import { GameService } from "turnstone-client/v1/game_pb";
import { PlayerService } from "turnstone-client/v1/player_pb";

export interface Setting {
  url: string;
  key: string;
  protocol: "connect" | "grpc-web";
  /** Where a POST to /kill or /start does that to the server. */
  controlUrl: string;
}

function described(error: unknown) {
  if (!(error instanceof TurnstoneError)) throw error;
  return [Code[error.code], error.reason === undefined ? null : ErrorReason[error.reason], error.message] as const;
}

async function next<T>(items: AsyncIterator<T>) {
  const { done, value } = await items.next();
  if (done) throw new Error("The stream has ended.");
  return value;
}

export async function story({ url, key, protocol, controlUrl }: Setting) {
  const control = (path: string) => fetch(controlUrl + path, { method: "POST" });
  const studio = new Client(url, { token: key, protocol });
  const signIn = (externalId: string) => studio.service(PlayerService).issuePlayerToken({ externalId });
  const [black, white] = [await signIn("ada"), await signIn("bob")];
  const terms = { variant: Variant.BREAKTHROUGH, blackId: black.player?.id, whiteId: white.player?.id };
  const gameId = (await studio.service(GameService).createGame(terms)).game?.id;
  const [blacks, whites] = [
    studio.withToken(black.token).service(GameService),
    studio.withToken(white.token).service(GameService),
  ];

  const states = blacks.watchGame({ gameId });
  const feed = studio
    .service(EventService)
    .watchEvents({ types: ["game.started", "game.ended"] })
    [Symbol.asyncIterator]();
  const events: string[] = [];
  const readUntil = async (type: string) => {
    while (!events.includes(type)) events.push(...(await next(feed)).events.map((event) => event.type));
  };
  await next(states[Symbol.asyncIterator]());
  await readUntil("game.started");
  const illegal = await blacks.makeMove({ gameId, move: "e2e4", ply: 0 }).catch(described);
  const unknown = await next(blacks.watchGame({ gameId: "unknown" })[Symbol.asyncIterator]()).catch(described);

  await control("/kill");
  const moved = blacks.makeMove({ gameId, move: "e2e3", ply: 0 });
  const withoutPly = await blacks.makeMove({ gameId, move: "d2d3" }).catch((error) => described(error).slice(0, 2));
  await control("/start");
  await moved;
  await whites.makeMove({ gameId, move: "e7e6", ply: 1 });
  await whites.resign({ gameId });

  let ending;
  for await (const { event } of states) {
    if (event.case === "game" && event.value.outcome) ending = [event.value.moves, EndReason[event.value.outcome.reason]];
  }
  await readUntil("game.ended");
  await feed.return?.();
  return { illegal, unknown, withoutPly, ending, events };
}
