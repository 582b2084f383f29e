// SDK 1.x, which speaks only the revisions that open with `initialize`.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { callCrm } from '../lib/call.mjs';
import { invoiceTools } from '../lib/invoices.mjs';

export function createHandshakeServer() {
  const server = new McpServer({ name: 'invoices', version: '1.0.0' });
  for (const { name, config, run } of invoiceTools(callCrm)) {
    server.registerTool(name, config, (args, { signal }) => run(args, signal));
  }
  return server;
}
