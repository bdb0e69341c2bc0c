import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";

export const PASSWORD = "correct horse";

/** The real server, on loopback, with a data folder of its own. */
export class Server {
  #folder;
  #process;
  #port;
  #options;
  #names = 0;

  constructor(port, options = []) {
    this.#port = port;
    this.#options = options;
  }

  get url() {
    return `http://127.0.0.1:${this.#port}`;
  }

  async start() {
    this.#folder ??= mkdtempSync(join(tmpdir(), "turnstone-web-"));
    const options = ["--listen", `127.0.0.1:${this.#port}`, "--data-dir", this.#folder, "--no-rate-limits"];
    // No other setting of the developer's may point a test at a real database or mail server.
    const { PATH, TURNSTONE_WEB_DIR } = process.env;
    this.#process = spawn(process.env.TURNSTONE, [...options, ...this.#options], { env: { PATH, TURNSTONE_WEB_DIR } });
    let output = "";
    this.#port = await new Promise((resolve, reject) => {
      for (const pipe of [this.#process.stdout, this.#process.stderr]) {
        pipe.on("data", (chunk) => {
          output += chunk;
          const port = output.match(/listening on http:\/\/127\.0\.0\.1:(\d+)\D/)?.[1];
          if (port) resolve(port);
        });
      }
      this.#process.on("error", reject).on("exit", () => reject(new Error(`The server stopped:\n${output}`)));
    });
  }

  async kill() {
    if (this.#process.kill("SIGKILL")) await once(this.#process, "exit");
  }

  async remove() {
    await this.kill();
    rmSync(this.#folder, { recursive: true });
    this.#folder = undefined;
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

  async grantAdmin({ name, call }) {
    execFileSync(process.env.TURNSTONE, ["admin", "grant", name, "--data-dir", this.#folder], { env: {} });
    // The gateway remembers a token's rights for a few seconds.
    await expect(() => call("Admin/ListReports")).toPass({ timeout: 20_000 });
  }
}
