// What a breaker counts as a failure, and how many of them open it.
import { BREAKER } from './config.mjs';
import { defect } from './defects.mjs';
import { isClientError, isTransient } from './reply.mjs';

const SLOW_CALL_MS = 300;
const OPENS_AFTER = 4;
const RATIO = 0.5;
const MIN_CALLS = 8;
const WINDOW_MS = 30_000;

export function isFailure(reply, elapsedMs) {
  if (defect(`breaker-ignores-${reply.kind}`)) return false;
  if (defect(`breaker-counts-${reply.kind}`) || (isClientError(reply) && defect('breaker-counts-4xx'))) return true;
  if (BREAKER === 'slow' && elapsedMs > SLOW_CALL_MS && !defect('breaker-ignores-slow-calls')) return true;
  return isTransient(reply);
}

/** `record` says whether the breaker should open. */
class CountRule {
  #failures = 0;

  record(failed) {
    if (failed) this.#failures += 1;
    else if (!defect('breaker-count-survives-success')) this.#failures = 0;
    if (defect('breaker-opens-one-late')) return this.#failures > OPENS_AFTER;
    if (defect('breaker-opens-one-early')) return this.#failures >= OPENS_AFTER - 1;
    return this.#failures >= OPENS_AFTER;
  }
}

class RatioRule {
  #window = [];

  record(failed) {
    const now = performance.now();
    this.#window = [...this.#window.filter(({ at }) => now - at < WINDOW_MS), { at: now, failed }];
    if (this.#window.length < MIN_CALLS && !defect('ratio-ignores-min-calls')) return false;
    const ratio = this.#window.filter((call) => call.failed).length / this.#window.length;
    return ratio >= (defect('ratio-needs-every-call-to-fail') ? 1 : RATIO);
  }
}

export const newTripRule = () => (BREAKER === 'ratio' ? new RatioRule() : new CountRule());
