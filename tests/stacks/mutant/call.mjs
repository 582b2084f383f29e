// One call, from its first attempt to its outcome.
import { setTimeout as sleep } from 'node:timers/promises';
import { throughBreaker } from './breaker.mjs';
import { ATTEMPT_TIMEOUT_MS, TOTAL_MS } from './config.mjs';
import { defect } from './defects.mjs';
import { weighDoubt } from './doubt.mjs';
import { isDisabled } from './kill-switch.mjs';
import { withinLimits } from './limits.mjs';
import { outcomeOf } from './outcome.mjs';
import { isLost, isOutage, isTransient } from './reply.mjs';
import { nextRequest } from './request.mjs';
import { nextPauseMs } from './retry.mjs';
import { exchange } from './wire.mjs';

async function send(call) {
  const request = nextRequest(call);
  const once = () => {
    const remainingMs = defect('sleeps-out-long-retry-after') ? Infinity : call.deadline - performance.now();
    return exchange(request, Math.min(ATTEMPT_TIMEOUT_MS, remainingMs), call.signal);
  };
  const reply = await once();
  return isOutage(reply) && defect('transport-retries-too') ? once() : reply;
}

async function attempt(call) {
  if (call.last && isLost(call.last)) call.fragments += call.last.body;
  call.last = isDisabled(call) ? { kind: 'disabled' } : await withinLimits(() => throughBreaker(call, () => send(call)));
  call.attempts += 1;
  if (call.isWrite) await weighDoubt(call);
}

async function retry(call) {
  while (!call.final) {
    const pause = nextPauseMs(call);
    if (pause === undefined) return;
    await sleep(pause);
    if (call.signal?.aborted) return;
    await attempt(call);
  }
}

/** `request` is `{method, path, json}`; `signal` aborts when the caller cancels. */
export async function runCall(request, signal) {
  const call = {
    request,
    signal: defect('retries-after-cancel') ? undefined : signal,
    isWrite: request.method === 'POST',
    deadline: defect('no-total-deadline') ? Infinity : performance.now() + TOTAL_MS,
    attempts: 0,
    last: undefined,
    key: undefined,
    fragments: '',
    inDoubt: false,
    final: false,
  };
  await attempt(call);
  const answersEarly = defect('retries-after-answer')
    || (call.last.kind === 'timeout' && defect('retries-after-timeout-answer'));
  const retrying = retry(call);
  if (!(answersEarly && isTransient(call.last))) await retrying;
  return outcomeOf(call);
}
