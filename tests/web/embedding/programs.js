import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { awaitOutput } from "../support/output.js";
import { Server } from "../support/server.js";

const STUDIO = fileURLToPath(new URL("../../../examples/studio/server.js", import.meta.url));

/** A server's process, with a folder of its own that outlasts a restart. */
class Program {
  folder = mkdtempSync(join(tmpdir(), "turnstone-embedding-"));
  #process;

  /** Resolves once it has printed its address. */
  async launch(path, options, env) {
    this.#process = spawn(path, options, { env });
    this.url = (await awaitOutput(this.#process, /(?:listening on|is at) (http:\S+)\s/))[1];
  }

  async kill() {
    if (this.#process.kill("SIGKILL")) await once(this.#process, "exit");
  }

  async remove() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }
}

/** Runs a server whose keys come from the command line, for as long as `use` takes. */
export async function withServer(options, use) {
  const program = new Program();
  const { TURNSTONE, TURNSTONE_WEB_DIR } = process.env;
  const data = ["--data-dir", program.folder];
  const serve = ["--listen", "127.0.0.1:0", "--no-rate-limits", ...data, ...options];
  await program.launch(TURNSTONE, serve, { TURNSTONE_WEB_DIR });
  const server = new Server(new URL(program.url).port);
  server.kill = () => program.remove();
  server.createKey = (name, scopes) =>
    execFileSync(TURNSTONE, ["key", "create", name, "--scope", scopes, ...data], { env: {}, encoding: "utf8" })
      .trim()
      .split("\n")
      .at(-1);
  await use(server);
  await server.kill();
}

/** Turnstone must be told the studio's origin before the studio can start. */
export async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** examples/studio. */
export class Studio extends Program {
  #env;

  constructor(port, turnstoneUrl, key) {
    super();
    this.#env = { PORT: port, TURNSTONE_URL: turnstoneUrl, TURNSTONE_KEY: key, STUDIO_DATA: join(this.folder, "data") };
  }

  start() {
    return this.launch(process.execPath, [STUDIO], this.#env);
  }

  /** What is on disk. */
  stored() {
    return JSON.parse(readFileSync(this.#env.STUDIO_DATA, "utf8"));
  }
}
