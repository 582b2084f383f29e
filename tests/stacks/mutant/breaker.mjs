// The breaker's states: closed, open, and probing once the open time is over.
import { setTimeout as sleep } from 'node:timers/promises';
import { BREAKER } from './config.mjs';
import { defect } from './defects.mjs';
import { isFailure, newTripRule } from './trip-rules.mjs';

const OPEN_FOR_MS = 2000;
/** This many are let through, and all must succeed. */
const PROBES = BREAKER === 'ratio' ? 2 : 1;

function openForMs() {
  if (defect('breaker-probes-early')) return OPEN_FOR_MS / 2;
  if (defect('breaker-open-too-long')) return OPEN_FOR_MS * 5;
  if (defect('breaker-never-probes')) return Infinity;
  return OPEN_FOR_MS;
}

function probeLimit() {
  if (defect('breaker-unlimited-probes')) return Infinity;
  return defect('breaker-one-probe-too-many') ? PROBES + 1 : PROBES;
}

class Breaker {
  #rule = newTripRule();
  /** Set while it is open or probing. */
  #outage;
  /** Changes with the state, so that a result from an earlier one can be told apart. */
  #epoch = 0;

  async guard(send, signal) {
    const outage = this.#outage;
    if (outage && (performance.now() < outage.until || outage.probes >= probeLimit())) return this.#reject();
    if (outage) outage.probes += 1;

    const epoch = this.#epoch;
    const started = performance.now();
    const reply = await send();
    const failed = isFailure(reply, performance.now() - started);

    if (signal?.aborted) {
      if (outage) outage.probes -= 1;
    } else if (epoch !== this.#epoch) this.#lateResult(failed);
    else if (outage) this.#probeResult(failed);
    else if (this.#rule.record(failed)) this.#open();
    return reply;
  }

  async #reject() {
    if (defect('breaker-rejections-extend-it')) this.#open();
    if (defect('breaker-rejects-slowly')) await sleep(1500);
    return { kind: 'open' };
  }

  #lateResult(failed) {
    if (!this.#outage) return;
    if (!failed && defect('breaker-late-success-closes')) this.#close();
    if (failed && defect('breaker-late-failure-takes-probe')) this.#outage.probes += 1;
  }

  #probeResult(failed) {
    const outage = this.#outage;
    if (defect(failed ? 'breaker-failed-probe-ignored' : 'breaker-never-closes')) {
      outage.probes -= 1;
    } else if (!failed) {
      outage.successes += 1;
      if (outage.successes >= PROBES) this.#close();
    } else if (defect('breaker-failed-probe-closes')) {
      this.#close();
    } else {
      this.#open();
      if (defect('breaker-failed-probe-keeps-slot')) this.#outage.probes = outage.probes;
    }
  }

  #open() {
    this.#epoch += 1;
    this.#outage = { until: performance.now() + openForMs(), probes: 0, successes: 0 };
  }

  #close() {
    this.#epoch += 1;
    this.#outage = undefined;
    if (!defect('breaker-keeps-window-and-flaps')) this.#rule = newTripRule();
  }
}

const breakers = new Map();

/** The count breaker is per tool; the others cover the backend. */
export function throughBreaker({ request, signal }, send) {
  if (!BREAKER) return send();
  const scope = BREAKER === 'count' && !defect('breaker-shared-by-tools') ? request.method : 'backend';
  if (!breakers.has(scope) || defect('breaker-per-call')) breakers.set(scope, new Breaker());
  return breakers.get(scope).guard(send, signal);
}
