// The default condition retries any network error, even of a POST that the backend has applied.
import axios from 'axios';
import axiosRetry, { isIdempotentRequestError } from 'axios-retry';
import { CRM_URL } from '../../lib/crm.mjs';
import { invoiceTools } from '../../lib/invoices.mjs';
import { serveOverStdio } from '../../lib/mcp.mjs';
import { success } from '../../lib/results.mjs';
import { MENDED } from '../../lib/variant.mjs';

const crm = axios.create({ baseURL: CRM_URL, timeout: 1000, responseType: 'text' });
axiosRetry(crm, { retries: 2, retryDelay: () => 100, ...(MENDED && { retryCondition: isIdempotentRequestError }) });

serveOverStdio(invoiceTools(async ({ method, path, headers, body }) => {
  const response = await crm.request({ method, url: path, headers, data: body });
  return success(response.data);
}));
