// got as it comes.
import got from 'got';
import { CRM_URL } from '../lib/crm.mjs';
import { invoiceTools } from '../lib/invoices.mjs';
import { serveOverStdio } from '../lib/mcp.mjs';
import { success } from '../lib/results.mjs';

serveOverStdio(invoiceTools(async ({ path, ...options }) => success(await got(CRM_URL + path, options).text())));
