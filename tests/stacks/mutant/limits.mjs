// A token bucket and a cap on requests in flight.
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from './config.mjs';
import { defect } from './defects.mjs';

const PER_MS = (defect('rate-tripled') ? 60 : 20) / 1000;
// Under the promised 10, as requests can bunch up on their way to the backend.
const BURST = defect('burst-too-large') ? 60 : 8;
const CONCURRENCY = defect('concurrency-off-by-one') ? 5 : 4;

let tokens = BURST;
let filledAt = performance.now();
let inFlight = 0;

/** One caller may wait for the next token, so sequential traffic is slowed and never refused. */
async function takeToken() {
  const now = performance.now();
  if (!defect('bucket-never-refills')) tokens = Math.min(BURST, tokens + (now - filledAt) * PER_MS);
  filledAt = now;
  const admitted = tokens > -0.5;
  if (admitted || defect('rejections-spend-tokens')) tokens -= 1;
  if (admitted && tokens < 0) await sleep(-tokens / PER_MS);
  return admitted;
}

export async function withinLimits(send) {
  if (!LIMITS) return send();
  if (!defect('no-rate-limit') && !(await takeToken())) return { kind: 'rate' };
  if (!defect('no-concurrency-limit') && inFlight >= CONCURRENCY) return { kind: 'concurrency' };
  inFlight += 1;
  const reply = await send();
  inFlight -= 1;
  return reply;
}
