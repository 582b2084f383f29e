// A long-running server: it checks its callers' bearer token and holds an OAuth token for the CRM.
import { Call, callCrm, newDeadline } from '../lib/call.mjs';
import { isSuccess } from '../lib/crm.mjs';
import { requireEnv } from '../lib/env.mjs';
import { invoiceTools } from '../lib/invoices.mjs';
import { listen } from '../lib/listen.mjs';
import { mcpHttpHandler } from '../lib/mcp-http.mjs';
import { failure } from '../lib/results.mjs';
import { accessToken, forgetToken } from './oauth.mjs';

const CALLER_AUTHORIZATION = `Bearer ${requireEnv('MCP_TOKEN')}`;

const handleMcp = mcpHttpHandler(invoiceTools(async (request, signal) => {
  // All the steps of a tool share one deadline.
  const budget = { signal, deadline: newDeadline() };
  const token = await accessToken(budget);
  if (!token) return failure('The CRM issued no access token.');
  const headers = { authorization: `Bearer ${token}` };

  if (request.method === 'POST') {
    const check = new Call({ method: 'GET', path: '/account/mail-settings', headers }, budget);
    const settings = await check.attemptWithRetries();
    if (!isSuccess(settings)) return check.result(settings);
    if (!JSON.parse(settings.body).sending_enabled) return failure('This account may not send invoices.');
  }
  return callCrm({ ...request, headers: { ...request.headers, ...headers } }, signal, budget.deadline);
}));

listen((request, response) => {
  if (request.method === 'POST' && request.url === '/reset') {
    forgetToken();
    response.writeHead(204).end();
  } else if (request.headers.authorization === CALLER_AUTHORIZATION) {
    handleMcp(request, response);
  } else {
    response.writeHead(401, { 'www-authenticate': 'Bearer' }).end();
  }
});
