// What is known about a write whose answer was lost.
import { ATTEMPT_TIMEOUT_MS, BACKENDS, WRITES } from './config.mjs';
import { defect } from './defects.mjs';
import { family, isOutage, isSuccess } from './reply.mjs';
import { CREDENTIALS } from './request.mjs';
import { exchange } from './wire.mjs';

async function lookUp(call) {
  const request = { origin: BACKENDS[0], method: 'GET', path: call.request.path, headers: CREDENTIALS };
  const found = await exchange(request, Math.min(ATTEMPT_TIMEOUT_MS, call.deadline - performance.now()), call.signal);
  if (isSuccess(found)) {
    call.last = found;
  } else if (found.kind === 404) {
    // A miss proves nothing, since the write may still land.
    if (defect('lookup-miss-as-success')) call.last = { kind: 200, body: '{"sent":true}' };
    if (defect('lookup-miss-as-failure')) call.final = true;
    if (defect('lookup-miss-as-failure') || defect('lookup-miss-resends')) call.inDoubt = false;
  }
}

/** Updates a write's `inDoubt` after an attempt, and settles it by lookup where there are no keys. */
export async function weighDoubt(call) {
  const { last } = call;
  // A 409 says that an earlier attempt with this key is still being applied.
  if (last.kind === 409 && defect('pending-409-as-failure')) {
    Object.assign(call, { inDoubt: false, final: true });
  } else if (isOutage(last) || last.kind === 409) {
    call.inDoubt = !defect('lost-write-as-failure') && !defect(`write-${family(last)}-as-failure`);
    if (WRITES === 'lookup' && !defect(`resends-write-on-${family(last)}`)) await lookUp(call);
  }
}
