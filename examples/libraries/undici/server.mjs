// RetryAgent in undici 7.4.0 ignores a Retry-After that is a date; 7.5.0 waits for it.
import { setTimeout as sleep } from 'node:timers/promises';
import { CRM_URL } from '../../lib/crm.mjs';
import { invoiceTools } from '../../lib/invoices.mjs';
import { serveOverStdio } from '../../lib/mcp.mjs';
import { failure, success } from '../../lib/results.mjs';
import { MENDED } from '../../lib/variant.mjs';

const { Agent, RetryAgent } = MENDED ? await import('undici-7.5') : await import('undici-7.4');
const crm = new RetryAgent(new Agent({ headersTimeout: 1000, bodyTimeout: 1000 }), { maxRetries: 2, minTimeout: 100 });

/** @param {import('../../lib/crm.mjs').CrmRequest} request */
async function send(request) {
  const { statusCode, body } = await crm.request({ origin: CRM_URL, ...request });
  const text = await body.text();
  return statusCode < 300 ? success(text) : failure(`The CRM answered ${statusCode}.`);
}

// In 7.5.0 a body that was cut never ends if its retry gets a 400, whatever the timeouts.
serveOverStdio(invoiceTools((request) => Promise.race([send(request), sleep(4800, failure('The CRM did not answer.'))])));
