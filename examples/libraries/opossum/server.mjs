// A breaker that is made for each call never sees enough failures to open.
import CircuitBreaker from 'opossum';
import { ATTEMPT_TIMEOUT_MS, isOutage, isSuccess, sendOnce } from '../../lib/crm.mjs';
import { invoiceTools } from '../../lib/invoices.mjs';
import { serveOverStdio } from '../../lib/mcp.mjs';
import { failure, success } from '../../lib/results.mjs';
import { MENDED } from '../../lib/variant.mjs';

/** @param {import('../../lib/crm.mjs').CrmRequest} request */
async function send(request) {
  const reply = await sendOnce(request, ATTEMPT_TIMEOUT_MS);
  if (isOutage(reply)) throw new Error('The CRM is failing.');
  return isSuccess(reply) ? success(reply.body) : failure(`The CRM answered ${reply.status}.`);
}

const createBreaker = () => new CircuitBreaker(send, {
  errorThresholdPercentage: 50,
  volumeThreshold: 3,
  rollingCountTimeout: 30_000,
  resetTimeout: 2000,
});
const shared = createBreaker();

serveOverStdio(invoiceTools((request) => (MENDED ? shared : createBreaker()).fire(request)));
