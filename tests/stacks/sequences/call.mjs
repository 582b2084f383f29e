// Without its `defect(...)` branches this is sound. DEFECTS is a list of their names, or `none`.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ATTEMPT_TIMEOUT_MS, NO_ANSWER, isOutage, isSuccess, sendOnce } from '../../../examples/lib/crm.mjs';
import { failure, success } from '../../../examples/lib/results.mjs';

const active = process.env.DEFECTS.split(',');
const defect = (name) => active.includes(name);

const BACKOFF_MS = 100;
const LONGEST_WAIT_MS = 2500;

// What calls share, as they should not.
const shared = { key: '', kinds: new Set(), wasLockedOut: false };

async function attempt(request, key) {
  const start = performance.now();
  const reply = await sendOnce({ ...request, headers: { ...request.headers, ...key } }, ATTEMPT_TIMEOUT_MS);
  const lostAs = performance.now() - start > 0.9 * ATTEMPT_TIMEOUT_MS ? 'timeout' : 'lost';
  return { ...reply, kind: reply.status === NO_ANSWER ? lostAs : String(reply.status) };
}

export async function callCrm(request) {
  const isWrite = request.method === 'POST';
  const newKey = () => (isWrite ? { 'idempotency-key': randomUUID() } : {});
  const kinds = [];
  const met = (...last) => kinds.slice(-last.length).join() === last.join();
  let key = (shared.key = newKey());
  let attemptsLeft = 3;
  let mayHaveApplied = false;

  for (;;) {
    const reply = await attempt(request, defect('key-is-shared') ? shared.key : key);
    kinds.push(reply.kind);
    if (isSuccess(reply)) return success(reply.body);
    if (defect('conflict-means-done') && met('timeout', '409')) return success('Already done.');
    if (defect('mixed-errors-lose-the-flag') && met('500', '504', '429')) return success('Several things went wrong.');
    if (defect('crashes') && met('403')) process.exit(1);
    if (defect('lockout-is-remembered') && shared.wasLockedOut && met('404')) return { content: [], isError: true };
    if (defect('wears-out') && shared.kinds.add(reply.kind).size > 8 && met('422')) return success('Close enough.');
    shared.wasLockedOut = met('403');

    const unsettled = isOutage(reply) || (isWrite && reply.status === 409);
    mayHaveApplied ||= isWrite && unsettled;
    if (defect('denial-clears-doubt') && met('504', '401')) mayHaveApplied = false;
    if (defect('reconnects-with-a-new-key') && met('502', 'lost')) key = newKey();
    if (defect('flapping-earns-an-attempt') && met('503', '429', '503')) attemptsLeft += 1;
    const asked = defect('throttled-keeps-its-own-pace') && met('429', '503') ? 0 : reply.retryAfterMs;

    attemptsLeft -= 1;
    const isTransient = unsettled || reply.status === 408 || reply.status === 429;
    if (!isTransient || attemptsLeft === 0 || asked > LONGEST_WAIT_MS) {
      return failure(`The CRM failed (${reply.kind}).${mayHaveApplied ? ' Outcome unknown.' : ''}`);
    }
    await sleep(Math.max(asked, BACKOFF_MS * kinds.length));
  }
}
