import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { startCluster } from "./cluster.js";
import { awaitOutput } from "./output.js";

export const PASSWORD = "correct horse";

/** What a process needs that runs every service itself. */
function createDataFolder() {
  const folder = mkdtempSync(join(tmpdir(), "turnstone-web-"));
  return { database: ["--data-dir", folder], gateway: [], remove: () => rmSync(folder, { recursive: true }) };
}

/** The real server, on loopback, with data of its own. With TURNSTONE_TEST_CLUSTER, it is a cluster's gateway. */
export class Server {
  #backEnd;
  #process;
  #port;
  #options;
  #program;
  #names = 0;

  constructor(port, options = [], program = process.env.TURNSTONE) {
    this.#port = port;
    this.#options = options;
    this.#program = program;
  }

  get url() {
    return `http://127.0.0.1:${this.#port}`;
  }

  async start() {
    this.#backEnd ??= process.env.TURNSTONE_TEST_CLUSTER ? await startCluster(this.#options) : createDataFolder();
    const { database, gateway } = this.#backEnd;
    const options = ["--listen", `127.0.0.1:${this.#port}`, "--no-rate-limits", ...database, ...gateway];
    // No other setting of the developer's may point a test at a real database or mail server.
    const { PATH, TURNSTONE_WEB_DIR } = process.env;
    this.#process = spawn(this.#program, [...options, ...this.#options], { env: { PATH, TURNSTONE_WEB_DIR } });
    this.#port = (await awaitOutput(this.#process, /listening on http:\/\/127\.0\.0\.1:(\d+)\D/))[1];
  }

  async kill() {
    if (this.#process.kill("SIGKILL")) await once(this.#process, "exit");
  }

  async remove() {
    await this.kill();
    await this.#backEnd.remove();
    this.#backEnd = undefined;
  }

  async call(method, request, token) {
    const response = await fetch(`${this.url}/turnstone.v1.${method.replace("/", "Service/")}`, {
      method: "POST",
      headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
      body: JSON.stringify(request),
    });
    const reply = await response.json();
    if (!response.ok) throw new Error(`${method}: ${reply.message}`);
    return reply;
  }

  /** A name that no other test has taken. */
  freshName(stem) {
    return `${stem}${++this.#names}`;
  }

  async register(stem, more) {
    return this.#account(
      await this.call("Player/Register", { name: this.freshName(stem), password: PASSWORD, ...more }),
    );
  }

  async guest() {
    return this.#account(await this.call("Player/CreateGuest", {}));
  }

  /** A player of the integration whose key this is. */
  async externalPlayer(key, displayName) {
    const request = { externalId: this.freshName("user-"), displayName };
    return this.#account(await this.call("Player/IssuePlayerToken", request, key));
  }

  #account({ player, token }) {
    return { ...player, login: { player, token }, call: (method, request = {}) => this.call(method, request, token) };
  }

  async grantAdmin({ name, call, login }) {
    execFileSync(this.#program, ["admin", "grant", name, ...this.#backEnd.database], { env: {} });
    // The gateway remembers a token's rights for a few seconds.
    await expect(() => call("Admin/ListReports")).toPass({ timeout: 20_000 });
    // As a login made now would have it. Otherwise the first page may be drawn before the client finds out.
    if (login) login.admin = true;
  }
}
