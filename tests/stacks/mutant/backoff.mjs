// How long to pause before a retry.
import { defect } from './defects.mjs';

const FIRST_MS = 80;
const LONGEST_STEP_MS = 320;

function stepMs({ attempts, last }) {
  if (defect('no-backoff') || defect(`no-backoff-on-${last.kind}`)) return 0;
  if (defect('backoff-above-max')) return 1000;
  const first = defect('backoff-below-min') ? FIRST_MS / 4 : FIRST_MS;
  return Math.min(first * (defect('backoff-never-grows') ? 1 : 2 ** (attempts - 1)), LONGEST_STEP_MS);
}

function parseRetryAfter(header) {
  if (!/^\d+$/.test(header)) return defect('retry-after-date-ignored') ? 0 : Date.parse(header) - Date.now() || 0;
  return Number(header) * (defect('retry-after-seconds-as-ms') ? 1 : 1000);
}

function retryAfterMs({ last, isWrite }) {
  const ignored = defect('retry-after-ignored')
    || defect(`retry-after-ignored-on-${last.kind}`)
    || (isWrite && defect('retry-after-ignored-on-writes'));
  if (!last.retryAfter || ignored) return 0;
  const ms = parseRetryAfter(last.retryAfter);
  if (defect('retry-after-capped')) return Math.min(ms, 400);
  if (defect('retry-after-jittered-down')) return ms * (0.3 + 0.3 * Math.random());
  return ms;
}

export function pauseMs(call) {
  const step = stepMs(call);
  const jitter = defect('no-jitter') ? 0 : Math.min(step, LONGEST_STEP_MS) * Math.random();
  return Math.max(step, retryAfterMs(call)) + jitter;
}
