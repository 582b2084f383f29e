// The openai client as it comes. Its own methods all go through `request`.
import OpenAI from 'openai';
import { CRM_URL } from '../lib/crm.mjs';
import { invoiceTools } from '../lib/invoices.mjs';
import { serveOverStdio } from '../lib/mcp.mjs';
import { success } from '../lib/results.mjs';

const client = new OpenAI({ baseURL: CRM_URL, apiKey: 'unused' });

serveOverStdio(invoiceTools(async ({ method, path, body }) => {
  const answer = await (method === 'GET' ? client.get(path) : client.post(path, { body: JSON.parse(body ?? '{}') }));
  return success(JSON.stringify(answer));
}));
