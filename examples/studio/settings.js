const { env } = process;

if (!env.TURNSTONE_KEY) {
  console.error("Set TURNSTONE_KEY to a key from: turnstone key create studio --scope players,games,events");
  process.exit(2);
}

export const KEY = env.TURNSTONE_KEY;
export const TURNSTONE_URL = new URL(env.TURNSTONE_URL ?? "http://127.0.0.1:8080").origin;
export const PORT = Number(env.PORT ?? 3000);
/** Where browsers and Turnstone reach this server. */
export const STUDIO_URL = new URL(env.STUDIO_URL ?? `http://127.0.0.1:${PORT}`).origin;
export const DATA_FILE = env.STUDIO_DATA ?? "studio.data";
