// Streamable HTTP with sessions; replies come as server-sent events.
import { randomUUID } from 'node:crypto';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { listen } from '../lib/listen.mjs';
import { createHandshakeServer } from './handshake-server.mjs';

/** @type {Map<string, StreamableHTTPServerTransport>} */
const sessions = new Map();

/** The transport itself rejects a first message that is not `initialize`. */
async function openSession() {
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => void sessions.set(id, transport),
    onsessionclosed: (id) => void sessions.delete(id),
  });
  await createHandshakeServer().connect(transport);
  return transport;
}

listen(async (request, response) => {
  const id = request.headers['mcp-session-id'];
  const transport = id ? sessions.get(String(id)) : await openSession();
  if (transport) await transport.handleRequest(request, response);
  else response.writeHead(404).end();
});
