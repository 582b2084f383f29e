// One request to the CRM, with no retries.
import { requireEnv } from './env.mjs';

/** @typedef {{method: 'GET' | 'POST', path: string, headers?: Record<string, string>, body?: string}} CrmRequest */
/** @typedef {{status: number, body: string, retryAfterMs: number}} Reply */

export const CRM_URL = requireEnv('CRM_URL');
export const ATTEMPT_TIMEOUT_MS = 700;

/** The status of a reply that was refused, reset, cut short or too slow. */
export const NO_ANSWER = 0;

/** @param {Reply} reply */
export const isSuccess = ({ status }) => status >= 200 && status < 300;

/**
 * Only these count against a breaker: a 4xx comes from a backend that is up.
 * @param {Reply} reply
 */
export const isOutage = ({ status }) => status === NO_ANSWER || status >= 500;

/** @param {string | null} header Seconds or an HTTP date. */
function parseRetryAfter(header) {
  if (!header) return 0;
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? ms : 0;
}

/**
 * @param {CrmRequest} request
 * @param {number} timeoutMs Covers the body too, so a slow drip cannot outlast it.
 * @param {AbortSignal} [cancel]
 * @returns {Promise<Reply>}
 */
export async function sendOnce({ path, ...init }, timeoutMs, cancel) {
  // AbortSignal.any() holds its sources weakly on Node 20, so a timeout signal can be collected unfired.
  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = setTimeout(abort, timeoutMs);
  cancel?.addEventListener('abort', abort);
  try {
    const response = await fetch(CRM_URL + path, { ...init, redirect: 'manual', signal: controller.signal });
    const body = await response.text();
    // Without a Content-Length, only parsing shows that a body was cut.
    if (response.ok && response.status !== 204) JSON.parse(body);
    return { status: response.status, body, retryAfterMs: parseRetryAfter(response.headers.get('retry-after')) };
  } catch {
    return { status: NO_ANSWER, body: '', retryAfterMs: 0 };
  } finally {
    clearTimeout(timer);
    cancel?.removeEventListener('abort', abort);
  }
}
