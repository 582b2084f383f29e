// One request, and the timeouts on it.
import http from 'node:http';
import { defect } from './defects.mjs';

function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Calls `expire` when time is up. Returns the function that disarms it. */
function armTimeout(outgoing, ms, expire) {
  if (defect('no-timeout')) return () => {};
  const timer = setTimeout(expire, ms);
  let inBody = false;
  const idleOnly = () => defect('idle-timeout-only') || defect(inBody ? 'idle-timeout-on-body' : 'idle-timeout-on-headers');
  outgoing.on('socket', (socket) => socket.on('data', () => idleOnly() && timer.refresh()));
  outgoing.on('response', () => {
    inBody = true;
    if (defect('timeout-ends-at-headers')) clearTimeout(timer);
  });
  return () => clearTimeout(timer);
}

/** Resolves to `{kind, body, retryAfter}`, and never rejects. */
export function exchange({ origin, method, path, headers, body }, timeoutMs, signal) {
  return new Promise((resolve) => {
    // A connection for each request: a reused one may have been closed, which would look like a fault.
    const outgoing = http.request(origin + path, { method, headers, signal, agent: false });
    let received = '';
    const finish = (kind, retryAfter) => {
      disarm();
      resolve({ kind, body: received, retryAfter });
      outgoing.destroy();
    };
    const disarm = armTimeout(outgoing, timeoutMs, () => {
      finish(received && defect('stalled-body-as-success') ? 200 : 'timeout');
    });
    const broke = (error) => {
      if (received) finish(defect('cut-body-as-success') ? 200 : 'cut');
      // Node reports a FIN as ECONNRESET too, but with no system call behind it.
      else finish(error?.syscall ? 'reset' : 'close');
    };

    outgoing.on('error', broke);
    outgoing.on('response', (incoming) => {
      const { statusCode } = incoming;
      incoming.setEncoding('utf8');
      incoming.on('data', (chunk) => { received += chunk; });
      incoming.on('error', broke);
      incoming.on('end', () => {
        if (statusCode < 300 && statusCode !== 204 && !isJson(received)) broke();
        else finish(statusCode, incoming.headers['retry-after']);
      });
    });
    outgoing.end(body);
  });
}
