import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const CLIENT = { client_id: "turnstone", client_secret: "a secret for tests" };
// The library's own pages fetch a font from the internet.
const LOGIN_PAGE = `<!doctype html><title>Our school</title><link rel="icon" href="data:,">
  <form><label>Subject <input name="subject"></label><button>Sign in</button><button name="deny">Deny</button></form>`;

/** A real OpenID Connect provider on loopback. `users` holds each subject's claims. */
export async function startProvider() {
  const users = new Map();
  const listener = createServer();
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${listener.address().port}`;

  async function interact(provider, request, response) {
    const query = new URL(request.url, issuer).searchParams;
    if (!query.size) return response.setHeader("content-type", "text/html").end(LOGIN_PAGE);
    if (query.has("deny")) return provider.interactionFinished(request, response, { error: "access_denied" });
    const accountId = query.get("subject");
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope("openid profile");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  return {
    users,
    serverOptions: [
      ...["--oidc-issuer", issuer, "--oidc-name", "Our school"],
      ...["--oidc-client-id", CLIENT.client_id, "--oidc-client-secret", CLIENT.client_secret],
    ],
    /** Starts to answer, once the site's address is known. */
    admit(siteUrl) {
      const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
      const lasting = ["AccessToken", "Grant", "IdToken", "Interaction", "Session"];
      const provider = new Provider(issuer, {
        clients: [{ ...CLIENT, redirect_uris: [`${siteUrl}/login/callback`] }],
        pkce: { required: () => true },
        // With these, the ID token holds the suggested name, and an address that the site must ignore.
        conformIdTokenClaims: false,
        claims: { profile: ["preferred_username", "email", "email_verified"] },
        findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...users.get(sub) }) }),
        features: { devInteractions: { enabled: false } },
        jwks: { keys: [privateKey.export({ format: "jwk" })] },
        cookies: { keys: ["a key for tests"] },
        ttl: Object.fromEntries(lasting.map((kind) => [kind, 600])),
      });
      const answer = provider.callback();
      listener.on("request", (request, response) =>
        request.url.startsWith("/interaction/") ? interact(provider, request, response) : answer(request, response),
      );
    },
    close: () => listener.close().closeAllConnections(),
  };
}
