import { spawn } from "node:child_process";
import { randomInt, randomUUID } from "node:crypto";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { awaitOutput } from "./output.js";

const SCRIPT = fileURLToPath(new URL("../../../scripts/local-cluster", import.meta.url));
const TRIES = 5;

/** `["--smtp-url", URL]` as `{ TURNSTONE_SMTP_URL: URL }`, since the script passes on no options. */
const asVariables = (options) =>
  Object.fromEntries(
    options.flatMap((word, index) =>
      index % 2 ? [] : [[`TURNSTONE_${word.slice(2).replaceAll("-", "_").toUpperCase()}`, options[index + 1]]],
    ),
  );

/**
 * Runs `scripts/local-cluster`, and gives the options for a gateway to join it. A test has a gateway of its own,
 * since the script's takes the stores with it when it is killed.
 */
export async function startCluster(options, tries = TRIES) {
  const secret = randomUUID();
  const { PATH, LD_LIBRARY_PATH, TURNSTONE } = process.env;
  const settings = { ...asVariables(options), TURNSTONE_CLUSTER_SECRET: secret, TURNSTONE_NO_RATE_LIMITS: "true" };
  // Below the ports that the system hands out.
  const script = spawn(SCRIPT, [randomInt(20_000, 30_000)], { env: { PATH, LD_LIBRARY_PATH, TURNSTONE, ...settings } });
  let output;
  try {
    output = (await awaitOutput(script, /listening on http:/)).input;
  } catch (error) {
    if (tries > 1 && error.message.includes("in use")) return startCluster(options, tries - 1);
    throw error;
  }
  const database = ["--database-url", output.match(/^PostgreSQL +(\S+)/m)[1]];
  const peers = [...output.matchAll(/^(\S+) +(\S+), process/gm)].flatMap(([, services, address]) =>
    services.split(",").map((service) => `--peer=${service}=${address}`),
  );
  const redis = ["--redis-url", output.match(/^Redis +(\S+)/m)[1]];
  return {
    database,
    gateway: ["--services", "gateway", "--cluster-secret", secret, ...redis, ...peers],
    async remove() {
      if (script.kill()) await once(script, "exit");
    },
  };
}
