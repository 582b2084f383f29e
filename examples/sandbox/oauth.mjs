import { Call } from '../lib/call.mjs';
import { isSuccess } from '../lib/crm.mjs';

/** @type {{token: string, expiresAt: number} | undefined} */
let held;

export function forgetToken() {
  held = undefined;
}

/**
 * The CRM's access token, or undefined if it would not issue one.
 * @param {{signal: AbortSignal, deadline: number}} budget
 */
export async function accessToken(budget) {
  if (held && performance.now() < held.expiresAt) return held.token;
  const reply = await new Call({
    method: 'POST',
    path: '/oauth/token',
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
    body: 'grant_type=client_credentials&client_id=sandbox',
  }, budget).attemptWithRetries();
  if (!isSuccess(reply)) return undefined;
  const grant = JSON.parse(reply.body);
  // Renewing early keeps a token from expiring between the attempts of one call.
  held = { token: String(grant.access_token), expiresAt: performance.now() + grant.expires_in * 900 };
  return held.token;
}
