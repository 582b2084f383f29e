// What a finished call tells its caller, in either protocol: `{ok, text, reply, inDoubt}`.
import { defect } from './defects.mjs';
import { family, isLost, isServerError, isSuccess, isTransient } from './reply.mjs';

let lastGoodRead;

function falseSuccess({ last, isWrite }) {
  if (isWrite) {
    const assumed = defect(`write-${family(last)}-as-success`) || (isLost(last) && defect('lost-write-as-success'));
    return assumed ? '{"sent":true}' : undefined;
  }
  if (isTransient(last) && defect('unlabelled-old-read')) return lastGoodRead;
  if (isServerError(last) && defect('read-5xx-as-empty-success')) return '{}';
  return undefined;
}

function advice({ kind }) {
  if (defect('vague-error') || defect(`vague-error-on-${kind}`)) return 'Something went wrong.';
  if (defect('error-invites-retry')) return '{"retryable": true}';
  return 'Do not retry this tool; tell the user.';
}

export function outcomeOf(call) {
  const { last: reply, inDoubt } = call;
  if (isSuccess(reply)) {
    if (call.request.method === 'GET') lastGoodRead = reply.body;
    return { ok: true, text: defect('splices-bodies') ? call.fragments + reply.body : reply.body };
  }
  const pretence = falseSuccess(call);
  if (pretence) return { ok: true, text: pretence };
  const doubt = inDoubt ? ' Outcome unknown: the write may have been applied.' : '';
  return { ok: false, text: `The CRM request failed (${reply.kind}).${doubt} ${advice(reply)}`, reply, inDoubt };
}
