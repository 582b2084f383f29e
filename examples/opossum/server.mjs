// A ratio breaker outside the retries: a call counts once, however many attempts it made.
import CircuitBreaker from 'opossum';
import { Call } from '../lib/call.mjs';
import { isOutage } from '../lib/crm.mjs';
import { invoiceTools } from '../lib/invoices.mjs';
import { serveOverStdio } from '../lib/mcp.mjs';

let breaker = createBreaker();

/** @param {Call} call */
async function run(call) {
  // Only a closed breaker allows retries, so a probe is a single attempt.
  const reply = await call.attemptWithRetries(() => breaker.closed);
  if (isOutage(reply)) throw new Error('The CRM is failing.');
  return call.result(reply);
}

/** @returns {CircuitBreaker<[Call], import('../lib/results.mjs').ToolResult>} */
function createBreaker() {
  const created = new CircuitBreaker(run, {
    errorThresholdPercentage: 50,
    volumeThreshold: 4,
    rollingCountTimeout: 30_000,
    resetTimeout: 2000,
    timeout: false, // Call has the deadline; opossum's would leave the attempts running.
  });
  created.fallback((/** @type {Call} */ call) => call.failure('The CRM is unavailable.'));
  // The window survives closing, and the rejected calls in it would dilute the next outage's ratio.
  created.on('close', () => {
    created.shutdown();
    breaker = createBreaker();
  });
  return created;
}

serveOverStdio(invoiceTools((request) => breaker.fire(new Call(request))));
