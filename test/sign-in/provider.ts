import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";
import { send } from "../support/http.ts";

export const CLIENT_SECRET = "the client's own secret";

/** A real OpenID Connect provider on loopback. It signs in whoever was last named, without a form. */
export async function startProvider(redirectUris: string[]) {
  const http = createServer().listen(0, "127.0.0.1");
  await once(http, "listening");
  http.unref().on("connection", (socket) => socket.unref());
  const { port } = http.address();
  const issuer = `http://127.0.0.1:${port}`;
  let person = null;

  const provider = new Provider(issuer, {
    clients: ["post", "basic"].map((method) => ({
      client_id: method,
      client_secret: CLIENT_SECRET,
      token_endpoint_auth_method: `client_secret_${method}`,
      redirect_uris: redirectUris,
    })),
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ email_verified: true, ...person }) }),
  });
  const answer = provider.callback();

  http.on("request", async (request, response) => {
    if (!request.url.startsWith("/interaction/")) return answer(request, response);
    if (!person) return provider.interactionFinished(request, response, { error: "access_denied" });
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: person.sub, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    const result = { login: { accountId: person.sub }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });

  function signInAs(claims) {
    person = claims;
  }

  /** Follows the provider's redirects as this person, or as one who declines. Returns the way back to the wiki. */
  async function visit(address: string, claims) {
    signInAs(claims);
    const jar = new Map();
    let url = new URL(address);
    while (url.origin === issuer) {
      const cookie = [...jar.values()].join("; ");
      const { headers, text } = await send(port, url.pathname + url.search, { headers: { cookie } });
      if (!headers.location) throw new Error(text);
      for (const line of headers["set-cookie"] ?? []) jar.set(line.split("=")[0], line.split(";")[0]);
      url = new URL(headers.location, url);
    }
    return url.pathname + url.search;
  }

  return { issuer, signInAs, visit };
}
