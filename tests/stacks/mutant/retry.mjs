// Whether a call makes another attempt.
import { pauseMs } from './backoff.mjs';
import { ATTEMPTS, BACKENDS, WRITES } from './config.mjs';
import { defect } from './defects.mjs';
import { family, isTransient } from './reply.mjs';

const SHORTEST_USEFUL_ATTEMPT_MS = 200;

function allowedAttempts({ last, isWrite }) {
  if (defect('one-attempt-too-many') || (isWrite && defect('extra-attempt-on-writes'))) return ATTEMPTS + 1;
  if (defect(`budget-ignores-${last.kind}`)) return Infinity;
  if (defect('budget-per-backend')) return ATTEMPTS * BACKENDS.length;
  return ATTEMPTS;
}

function isRetryable({ last, isWrite, inDoubt, attempts }) {
  if (defect(`retries-${last.kind}`)) return true;
  if (defect(`never-retries-${last.kind}`)) return false;
  if (defect(`fails-over-on-${last.kind}`)) return !isWrite && attempts === 1;
  if (inDoubt && WRITES === 'lookup') return defect(`resends-write-on-${family(last)}`);
  return isTransient(last) || (isWrite && last.kind === 409);
}

/** The pause before the next attempt, or undefined to give up. */
export function nextPauseMs(call) {
  if (call.attempts >= allowedAttempts(call) || !isRetryable(call)) return undefined;
  const pause = pauseMs(call);
  if (call.last.retryAfter && defect('sleeps-out-long-retry-after')) return pause;
  return pause + SHORTEST_USEFUL_ATTEMPT_MS <= call.deadline - performance.now() ? pause : undefined;
}
