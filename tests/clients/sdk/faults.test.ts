// What a real server does only seldom or slowly, by a scripted one in memory. test_typescript_sdk.py runs this.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { create, type DescMethod, toBinary } from "@bufbuild/protobuf";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { DurationSchema, durationFromMs } from "@bufbuild/protobuf/wkt";
import { ConnectError, createRouterTransport, type HandlerContext } from "@connectrpc/connect";
import { Client, type ClientOptions, Code, ErrorReason } from "turnstone-client";
import { EventService } from "turnstone-client/v1/event_pb";
import { GameService, ResignRequestSchema } from "turnstone-client/v1/game_pb";
import { PlayerService } from "turnstone-client/v1/player_pb";
import { RecordService } from "turnstone-client/v1/record_pb";

const SILENCE = Symbol();
type Step = object | typeof SILENCE;

/** Each attempt gets the next of the scripts: replies, and then perhaps an error or silence. */
function scripted(method: DescMethod, scripts: Step[][], options?: ClientOptions) {
  const requests: Record<string, any>[] = [];
  const signals: AbortSignal[] = [];
  async function* replies(request: object, { signal }: HandlerContext) {
    signals.push(signal);
    for (const step of scripts[Math.min(requests.push(request), scripts.length) - 1] ?? []) {
      if (step instanceof Error) throw step;
      if (step === SILENCE) await once(signal, "abort");
      else yield step;
    }
  }
  const reply = async (request: object, context: HandlerContext) => (await replies(request, context).next()).value;
  const transport = createRouterTransport((router) =>
    router.rpc(method, (method.methodKind === "unary" ? reply : replies) as never),
  );
  return { client: new Client(transport, options), requests, signals };
}

function refusal(code: Code, reason: string, waitMs?: number) {
  const detail = (type: string, field: Uint8Array) => ({
    type: `google.rpc.${type}`,
    value: new BinaryWriter().tag(1, WireType.LengthDelimited).bytes(field).finish(),
  });
  const error = new ConnectError("No.", code);
  error.details = [detail("ErrorInfo", new TextEncoder().encode(reason))];
  if (waitMs) error.details.push(detail("RetryInfo", toBinary(DurationSchema, durationFromMs(waitMs))));
  return error;
}

async function all<T>(items: AsyncIterable<T>, seen: T[] = []) {
  for await (const item of items) seen.push(item);
  return seen;
}

const outage = () => refusal(Code.Unavailable, "SERVICE_UNAVAILABLE");
const state = (version: number) => ({ event: { case: "game", value: { version } } });
const heartbeat = { event: { case: "heartbeat", value: {} } };
const { batchCreateGames, getGame, resign, watchGame } = GameService.method;

test("a retry has the same request id, and the next call another", async () => {
  const { client, requests } = scripted(resign, [[outage()], [{}]]);
  const request = create(ResignRequestSchema);
  await client.service(GameService).resign(request);
  await client.service(GameService).resign(request);
  const [first, retry, next] = requests.map(({ requestId }) => requestId);
  assert(first && next && first === retry && first !== next);
});

test("each request of a batch gets an id, unless it has one", async () => {
  const { client, requests } = scripted(batchCreateGames, [[outage()], [{}]]);
  await client.service(GameService).batchCreateGames({ requests: [{}, { requestId: "mine" }, {}] });
  const ids = requests[0]?.requests.map((part: { requestId: string }) => part.requestId);
  assert.deepEqual([new Set(ids.filter(Boolean)).size, ids[1]], [3, "mine"]);
  assert.deepEqual(requests[1], requests[0]);
});

test("a write that is not safe to repeat is sent once", async () => {
  const { client, requests } = scripted(PlayerService.method.changePassword, [[outage()], [{}]]);
  await assert.rejects(client.service(PlayerService).changePassword({}), { reason: ErrorReason.SERVICE_UNAVAILABLE });
  assert.equal(requests.length, 1);
});

test("a rate limit is waited out, unless that would outlast the patience", async () => {
  const limit = (waitMs: number) => [refusal(Code.ResourceExhausted, "RATE_LIMITED", waitMs)];
  const { client, requests } = scripted(getGame, [limit(300), limit(90_000), [{}]]);
  const start = performance.now();
  await assert.rejects(client.service(GameService).getGame({}), { reason: ErrorReason.RATE_LIMITED, retryAfterMs: 90_000 });
  assert(performance.now() - start >= 300);
  assert.equal(requests.length, 2);
});

test("a fault, or a reason that is new, is not retried", async () => {
  const faults = [refusal(Code.Internal, "SERVER_FAULT"), refusal(Code.Aborted, "FROM_THE_FUTURE")];
  const games = scripted(getGame, [...faults.map((fault) => [fault]), [{}]]).client.service(GameService);
  await assert.rejects(games.getGame({}), { code: Code.Internal, reason: ErrorReason.SERVER_FAULT, message: "No." });
  await assert.rejects(games.getGame({}), { code: Code.Aborted, reason: ErrorReason.UNSPECIFIED });
});

test("retries end with the patience, the deadline or the signal", async () => {
  const games = (step: Step, patienceMs: number) => scripted(getGame, [[step]], { patienceMs }).client.service(GameService);
  await assert.rejects(games(outage(), 100).getGame({}), { code: Code.Unavailable });
  await assert.rejects(games(SILENCE, Infinity).getGame({}, { timeoutMs: 100 }), { code: Code.DeadlineExceeded });
  for (const step of [SILENCE, refusal(Code.ResourceExhausted, "RATE_LIMITED", 3_600_000)] as const) {
    const stop = new AbortController();
    setTimeout(() => stop.abort(), 50);
    await assert.rejects(games(step, Infinity).getGame({}, { signal: stop.signal }), { code: Code.Canceled });
  }
});

test("what cannot be sent fails at once", async () => {
  const { client } = scripted(getGame, [[{}]]);
  await assert.rejects(client.service(GameService).makeMove({ ply: 0.5 }), { code: Code.InvalidArgument, message: /ply/ });
  assert.throws(() => new Client("localhost:8080"), /looks like https/);
  assert.throws(() => client.withToken("secret\n"), /token is malformed/);
});

test("a stream hides heartbeats, and goes on after a break and after silence", async () => {
  const scripts: Step[][] = [[state(1), heartbeat, outage()], [heartbeat, state(2), SILENCE], [state(3)]];
  const { client } = scripted(watchGame, scripts, { silenceMs: 500 });
  const replies = await all(client.service(GameService).watchGame({}));
  assert.deepEqual(
    replies.map(({ event }) => event.case === "game" && event.value.version),
    [1, 2, 3],
  );
});

test("leaving the loop ends the call", async () => {
  const { client, signals } = scripted(watchGame, [[state(1), SILENCE]]);
  for await (const _ of client.service(GameService).watchGame({})) break;
  assert.deepEqual(
    signals.map(({ aborted }) => aborted),
    [true],
  );
});

test("the feed goes on from its cursor, and shows an empty page only if that has moved", async () => {
  const scripts = [[{ cursor: "1", events: [{}] }, { cursor: "1" }, { cursor: "2" }, outage()], [{ cursor: "2" }]];
  const { client, requests } = scripted(EventService.method.watchEvents, scripts);
  const pages = await all(client.service(EventService).watchEvents({ cursor: "0" }));
  assert.deepEqual(
    [pages, requests].map((each) => each.map(({ cursor }) => cursor)),
    [
      ["1", "2"],
      ["0", "2"],
    ],
  );
});

test("an export is retried only until its first reply", async () => {
  const { client } = scripted(RecordService.method.exportGames, [[outage()], [{}, outage()], [{}]]);
  const seen: object[] = [];
  await assert.rejects(all(client.service(RecordService).exportGames({}), seen), { code: Code.Unavailable });
  assert.equal(seen.length, 1);
});
