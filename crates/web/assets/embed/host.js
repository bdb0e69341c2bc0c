// The messages to and from the page that holds the frame. docs/integrating.md lists them.

const isFramed = window.parent !== window;

/** The last part of /embed/game/ID. */
export const gameId = location.pathname.split("/")[3];

/**
 * Any origin may hear it: the server's policy has chosen who can be the parent, and no message holds a secret.
 * @param {"ready" | "changed" | "ended" | "failed" | "token-accepted" | "token-refused" | "token-expired"} type
 * @param {object} [fields]
 */
export function tellHost(type, fields) {
  if (isFramed) window.parent.postMessage({ type: `turnstone.${type}`, gameId, ...fields }, "*");
}

/** @param {(token: unknown) => unknown} onToken */
export function listenToHost(onToken) {
  if (!isFramed) return;
  // Other frames of the host's page can post here too.
  addEventListener("message", ({ source, data }) => {
    if (source === window.parent && data?.type === "turnstone.token") onToken(data.token);
  });
  tellHost("ready");
}
