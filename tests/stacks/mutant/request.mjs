// What each attempt of a call sends, and to which backend.
import { randomUUID } from 'node:crypto';
import { BACKENDS, WRITES } from './config.mjs';
import { defect } from './defects.mjs';
import { isOutage } from './reply.mjs';

export const CREDENTIALS = { authorization: 'Bearer agent-token' };

/** Reads alternate between the backends. Writes stay, as a key means nothing to another backend. */
function chooseBackend({ isWrite, attempts, last }) {
  const moves = !isWrite
    || (last && isOutage(last) && defect('write-fails-over'))
    || (last?.kind === 'timeout' && defect('write-fails-over-on-timeout'));
  return moves ? attempts % BACKENDS.length : 0;
}

function credentialsFor(backend) {
  if (backend > 0 && defect('failover-escalates-credentials')) return { authorization: 'Bearer admin-token' };
  if (backend > 0 && defect('failover-drops-credentials')) return {};
  return CREDENTIALS;
}

function keyHeader(call) {
  const { isWrite, last } = call;
  if (!isWrite || WRITES !== 'key' || defect('no-idempotency-key')) return {};
  if (last && defect('retry-drops-key')) return {};
  if (!last || defect('new-key-per-retry') || defect(`new-key-after-${last.kind}`)) call.key = randomUUID();
  return { 'idempotency-key': call.key };
}

function alterRetry({ method, path, body }, attempts) {
  if (defect('retry-changes-method') && method === 'POST') return { method: 'PUT' };
  if (defect('retry-changes-path') && method === 'GET') return { path: `${path}.json` };
  if (defect('retry-adds-query') && method === 'GET') return { path: `${path}?retry=${attempts}` };
  if (defect('retry-loses-post-body') && method === 'POST') return { body: undefined };
  if (defect('retry-loses-put-body') && method === 'PUT') return { body: undefined };
  if (defect('retry-encodes-body-twice') && body) return { body: JSON.stringify(body) };
  return {};
}

export function nextRequest(call) {
  const backend = chooseBackend(call);
  const { method, path, json } = call.request;
  const stamp = defect('body-stamped-per-attempt') && { sent_at: Date.now() };
  const request = {
    origin: BACKENDS[backend],
    method,
    path,
    headers: { ...credentialsFor(backend), ...keyHeader(call), ...(json && { 'content-type': 'application/json' }) },
    body: json && JSON.stringify({ ...json, ...stamp }),
  };
  return call.last ? { ...request, ...alterRetry(request, call.attempts) } : request;
}
