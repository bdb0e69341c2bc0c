// The same calls through every transport. test_protocols.py starts the server and runs this.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import * as node from "@connectrpc/connect-node";
import { createConnectTransport } from "@connectrpc/connect-web";
import { AccountService } from "../../../examples/typescript/gen/turnstone/v1/account_pb.js";
import { ChallengeService } from "../../../examples/typescript/gen/turnstone/v1/challenge_pb.js";
import { EndReason, Variant } from "../../../examples/typescript/gen/turnstone/v1/common_pb.js";
import { GameService } from "../../../examples/typescript/gen/turnstone/v1/game_pb.js";
import { NotebookService } from "../../../examples/typescript/gen/turnstone/v1/notebook_pb.js";
import { PlayerService } from "../../../examples/typescript/gen/turnstone/v1/player_pb.js";
import { RulesService } from "../../../examples/typescript/gen/turnstone/v1/rules_pb.js";
import { transports } from "./transports.js";

const baseUrl = process.env.TURNSTONE_URL;
assert(baseUrl, "Set TURNSTONE_URL.");
const variant = Variant.BREAKTHROUGH;

// Games are set up through one transport, so that a test fails only for its own call.
const setUp = createConnectTransport({ baseUrl });
const players = createClient(PlayerService, setUp);
const challenges = createClient(ChallengeService, setUp);

async function guest() {
  const { token } = await players.createGuest({});
  return { headers: { authorization: `Bearer ${token}` } };
}

async function newGame() {
  const [player, opponent] = [await guest(), await guest()];
  const made = await challenges.createChallenge({ variant }, player);
  const { challenge } = await challenges.acceptChallenge({ challengeId: made.challenge?.id }, opponent);
  return { gameId: challenge?.gameId, player };
}

/** The reason and the domain, which are the first two fields of a google.rpc.ErrorInfo. */
function errorInfo({ details }: ConnectError) {
  const detail = details.find((detail) => "type" in detail && detail.type === "google.rpc.ErrorInfo");
  assert(detail?.value instanceof Uint8Array, "The error has no ErrorInfo.");
  const reader = new BinaryReader(detail.value);
  return [1, 2].map((field) => (reader.tag()[0] === field ? reader.string() : undefined));
}

function failsWith(call: Promise<unknown>, code: Code, reason: string, message: RegExp) {
  return assert.rejects(call, (error) => {
    assert(error instanceof ConnectError);
    assert.equal(Code[error.code], Code[code], error.message);
    assert.match(error.rawMessage, message);
    assert.deepEqual(errorInfo(error), [reason, "turnstone"]);
    return true;
  });
}

describe("Connect's GET", () => {
  for (const useBinaryFormat of [true, false]) {
    test(useBinaryFormat ? "binary" : "JSON", async () => {
      const verbs: unknown[] = [];
      const spy: typeof fetch = (url, options) => {
        verbs.push(options?.method);
        return fetch(url, options);
      };
      const rules = createClient(
        RulesService,
        createConnectTransport({ baseUrl, useBinaryFormat, useHttpGet: true, fetch: spy }),
      );
      assert.match((await rules.validateMoves({ variant, moves: ["e2e3"] })).position, /4b3/);
      await failsWith(rules.validateMoves({ variant, moves: ["e2e4"] }), Code.InvalidArgument, "ILLEGAL_MOVE", /illegal/);
      assert.deepEqual(verbs, ["GET", "GET"]);
    });
  }
});

describe("gzip", () => {
  const options = { baseUrl, httpVersion: "2", sendCompression: node.compressionGzip, compressMinBytes: 0 } as const;
  const makers = {
    gRPC: node.createGrpcTransport,
    "gRPC-Web": node.createGrpcWebTransport,
    Connect: node.createConnectTransport,
  };
  for (const [protocol, make] of Object.entries(makers)) {
    test(`${protocol}: both ways, in a unary call and in a stream`, async () => {
      let unpacked = 0;
      const decompress: typeof node.compressionGzip.decompress = (...body) => {
        unpacked++;
        return node.compressionGzip.decompress(...body);
      };
      const transport = make({ ...options, acceptCompression: [{ ...node.compressionGzip, decompress }] });
      const games = createClient(GameService, transport);
      const { gameId, player } = await newGame();
      assert.equal((await games.getGame({ gameId })).game?.id, gameId);
      assert.equal((await games.watchGame({ gameId })[Symbol.asyncIterator]().next()).value?.event.value.id, gameId);
      assert.equal(unpacked, 0, "A small reply was compressed.");
      await players.keepGuestAccount({ name: protocol.replace(/\W/g, ""), password: "correct horse" }, player);
      const note = "a long note ".repeat(200).trim();
      const notebooks = createClient(NotebookService, transport);
      await notebooks.setNote({ gameId, note }, player);
      assert.equal((await notebooks.getNotebook({ gameId }, player)).note, note);
      assert.equal(unpacked, 1);
      const lines = [];
      for await (const { json } of createClient(AccountService, transport).exportAccount({}, player)) lines.push(json);
      assert(lines.some((line) => line.includes(note)));
      assert(unpacked > 1, "A stream's large message was not compressed.");
    });
  }
});

describe("calls", { concurrency: true }, () => {
  for (const [client, protocol, transport] of transports(baseUrl)) {
    const [rules, games] = [createClient(RulesService, transport), createClient(GameService, transport)];
    const check = (name: string, body: () => Promise<void>) =>
      test(`${protocol} by ${client}: ${name}`, { timeout: 20_000 }, body);

    check("a unary call", async () => {
      const { position } = await rules.validateMoves({ variant, moves: ["e2e3"] });
      assert.equal(position, "wwwwwwww/wwwwwwww/8/8/8/4b3/bbbb1bbb/bbbbbbbb w");
    });

    check("a unary call with an empty reply", async () => {
      assert.equal((await rules.ping({})).$typeName, "turnstone.v1.PingResponse");
    });

    check("a unary error", async () => {
      const call = rules.validateMoves({ variant, moves: ["e2e4"] });
      await failsWith(call, Code.InvalidArgument, "ILLEGAL_MOVE", /^Move 1 \(e2e4\) is illegal: /);
    });

    check("a stream sends each message as it comes, and ends with OK", async () => {
      const { gameId, player } = await newGame();
      const endings = [];
      for await (const { event } of games.watchGame({ gameId })) {
        assert.equal(event.case, "game");
        endings.push(event.value.outcome?.reason);
        if (!event.value.outcome) await createClient(GameService, setUp).resign({ gameId }, player);
      }
      assert.deepEqual(endings, [undefined, EndReason.ABORTED]);
    });

    check("an error before a stream's first message", async () => {
      const events = games.watchGame({ gameId: "unknown" })[Symbol.asyncIterator]();
      await failsWith(events.next(), Code.NotFound, "GAME_NOT_FOUND", /no such game/);
    });

    check("an error after a stream's first message", async () => {
      const player = await guest();
      const events = games.watchMyGames({}, player)[Symbol.asyncIterator]();
      assert.equal((await events.next()).value?.event.case, "synced");
      await players.logout({}, player);
      await failsWith(events.next(), Code.Unauthenticated, "TOKEN_INVALID", /token/);
    });

    check("the server ends a stream at its deadline", async () => {
      const { gameId } = await newGame();
      // Given as a header, it starts no timer in the client.
      const headers = new Headers([protocol === "Connect" ? ["connect-timeout-ms", "2000"] : ["grpc-timeout", "2S"]]);
      const start = performance.now();
      const events = games.watchGame({ gameId }, { headers })[Symbol.asyncIterator]();
      assert.equal((await events.next()).value?.event.case, "game");
      await failsWith(events.next(), Code.DeadlineExceeded, "DEADLINE_PASSED", /deadline/);
      assert(performance.now() - start > 1900, "The stream ended early.");
    });
  }
});
