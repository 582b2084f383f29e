// MCP on stdio, with the handshake.
import { createInterface } from 'node:readline';
import { runCall } from './call.mjs';
import { defect } from './defects.mjs';
import { family } from './reply.mjs';

const invoicePath = (id) => `/invoices/${encodeURIComponent(id)}`;

const TOOLS = new Map([
  ['get_invoice', ({ id }) => ({ method: 'GET', path: invoicePath(id) })],
  ['update_invoice', ({ id, note }) => ({ method: 'PUT', path: invoicePath(id), json: { note } })],
  ['send_invoice', ({ id, to }) => ({ method: 'POST', path: `${invoicePath(id)}/sends`, json: { to } })],
]);

const rpcError = (code, message) => ({ error: { code, message } });

function toolReply({ ok, text, reply }) {
  const content = [{ type: 'text', text }];
  if (ok) return { result: { content } };
  if (defect(`rpc-error-on-${family(reply)}`)) return rpcError(-32603, text);
  if (defect('error-flag-missing')) return { result: { content } };
  if (defect('error-flag-in-snake-case')) return { result: { content, is_error: true } };
  return { result: { content: defect('error-without-text') ? [] : content, isError: true } };
}

async function dispatch({ method, params }, signal) {
  switch (method) {
    case 'initialize':
      return {
        result: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'mutant', version: '1' } },
      };
    case 'ping':
      return { result: {} };
    case 'tools/list':
      return { result: { tools: [...TOOLS.keys()].map((name) => ({ name, inputSchema: { type: 'object' } })) } };
    case 'tools/call':
      if (!TOOLS.has(params.name)) return rpcError(-32602, `Unknown tool: ${params.name}`);
      return toolReply(await runCall(TOOLS.get(params.name)(params.arguments), signal));
    default:
      return rpcError(-32601, `Unknown method: ${method}`);
  }
}

export function serveMcp() {
  const running = new Map();
  const lines = createInterface({ input: process.stdin });
  lines.on('close', () => process.exit());
  lines.on('line', async (line) => {
    const message = JSON.parse(line);
    if (message.method === 'notifications/cancelled') running.get(message.params.requestId)?.abort();
    if (message.id === undefined) return;
    const controller = new AbortController();
    running.set(message.id, controller);
    const reply = await dispatch(message, controller.signal);
    running.delete(message.id);
    if (!controller.signal.aborted) console.log(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...reply }));
  });
}
