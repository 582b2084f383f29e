// got has no timeout unless it is given one.
import got from 'got';
import { CRM_URL } from '../../lib/crm.mjs';
import { invoiceTools } from '../../lib/invoices.mjs';
import { serveOverStdio } from '../../lib/mcp.mjs';
import { success } from '../../lib/results.mjs';
import { MENDED } from '../../lib/variant.mjs';

// The timeout is per attempt, so got's own two retries would stretch a call to six seconds.
const crm = got.extend({ retry: { limit: 0 }, ...(MENDED && { timeout: { request: 1000 } }) });

serveOverStdio(invoiceTools(async ({ path, ...options }) => success(await crm(CRM_URL + path, options).text())));
