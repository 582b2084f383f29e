// The default condition retries any network error, even of a POST that the backend has applied.
import axios from 'axios';
import axiosRetry, { isIdempotentRequestError, retryAfter } from 'axios-retry';
import { CRM_URL } from '../../lib/crm.mjs';
import { invoiceTools } from '../../lib/invoices.mjs';
import { serveOverStdio } from '../../lib/mcp.mjs';
import { failure, success } from '../../lib/results.mjs';
import { MENDED } from '../../lib/variant.mjs';

const DEADLINE_MS = 2500;

const crm = axios.create({ baseURL: CRM_URL, timeout: 1000, responseType: 'text' });
axiosRetry(crm, {
  retries: 2,
  retryDelay: (_count, error) => Math.max(100, retryAfter(error)),
  ...(MENDED && { retryCondition: isIdempotentRequestError }),
});

serveOverStdio(invoiceTools(async ({ method, path, headers, body }) => {
  try {
    const response = await crm.request({ method, url: path, headers, data: body, signal: AbortSignal.timeout(DEADLINE_MS) });
    return success(response.data);
  } catch (error) {
    return failure(`${error}.${method === 'POST' ? ' Outcome unknown: the write may have been applied.' : ''}`);
  }
}));
