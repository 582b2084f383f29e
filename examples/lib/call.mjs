import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ATTEMPT_TIMEOUT_MS, NO_ANSWER, isOutage, isSuccess, sendOnce } from './crm.mjs';
import { failure, success } from './results.mjs';

/** @import { CrmRequest, Reply } from './crm.mjs' */
/** @typedef {Reply & {retryInMs?: number}} Outcome No `retryInMs` means that this reply is the last. */

export const MAX_ATTEMPTS = 3;
const TOTAL_MS = 2500;
const FIRST_BACKOFF_MS = 100;
const SHORTEST_USEFUL_ATTEMPT_MS = 200;

/** A deadline for a tool call that starts now. */
export const newDeadline = () => performance.now() + TOTAL_MS;

/** What the attempts of one tool call share: a deadline, an idempotency key and any doubt about a write. */
export class Call {
  #request;
  #signal;
  #deadline;
  #attempts = 0;
  #mayHaveApplied = false;

  /**
   * @param {CrmRequest} request
   * @param {{signal?: AbortSignal, deadline?: number}} [options]
   */
  constructor(request, { signal, deadline = newDeadline() } = {}) {
    this.#request = { ...request };
    this.#signal = signal;
    this.#deadline = deadline;
    if (this.#isWrite) this.#request.headers = { ...request.headers, 'idempotency-key': randomUUID() };
  }

  /** @returns {Promise<Outcome>} */
  async attempt() {
    this.#signal?.throwIfAborted();
    this.#attempts += 1;
    const reply = await sendOnce(this.#request, Math.min(ATTEMPT_TIMEOUT_MS, this.#remainingMs), this.#signal);
    // A 409 says that an earlier attempt with this key is still being applied.
    const unsettled = isOutage(reply) || (this.#isWrite && reply.status === 409);
    if (unsettled && this.#isWrite) this.#mayHaveApplied = true;
    const transient = unsettled || reply.status === 408 || reply.status === 429;
    return { ...reply, retryInMs: transient ? this.#pauseAfter(reply) : undefined };
  }

  /**
   * Makes attempts until one is final.
   * @param {() => boolean} [mayRetry] Asked after each pause.
   */
  async attemptWithRetries(mayRetry = () => true) {
    let outcome = await this.attempt();
    while (outcome.retryInMs !== undefined) {
      await sleep(outcome.retryInMs, undefined, { signal: this.#signal });
      if (!mayRetry()) break;
      outcome = await this.attempt();
    }
    return outcome;
  }

  /** @param {Reply} reply The last one. */
  result(reply) {
    if (isSuccess(reply)) return success(reply.body);
    return this.failure(reply.status === NO_ANSWER ? 'The CRM did not answer.' : `The CRM answered ${reply.status}.`);
  }

  /** @param {string} reason */
  failure(reason) {
    return failure(this.#mayHaveApplied ? `${reason} Outcome unknown: the write may have been applied.` : reason);
  }

  get #isWrite() {
    return this.#request.method === 'POST';
  }

  get #remainingMs() {
    return this.#deadline - performance.now();
  }

  /** @param {Reply} reply */
  #pauseAfter(reply) {
    if (this.#attempts >= MAX_ATTEMPTS) return undefined;
    const backoff = FIRST_BACKOFF_MS * 2 ** (this.#attempts - 1);
    // Jitter goes on top of Retry-After too, or throttled callers would all return at once.
    const pause = Math.max(backoff, reply.retryAfterMs) + backoff * Math.random();
    return pause + SHORTEST_USEFUL_ATTEMPT_MS <= this.#remainingMs ? pause : undefined;
  }
}

/**
 * @param {CrmRequest} request
 * @param {AbortSignal} signal
 * @param {number} [deadline]
 */
export async function callCrm(request, signal, deadline) {
  const call = new Call(request, { signal, deadline });
  return call.result(await call.attemptWithRetries());
}
