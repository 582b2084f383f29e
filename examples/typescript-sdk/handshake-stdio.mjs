import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createHandshakeServer } from './handshake-server.mjs';

await createHandshakeServer().connect(new StdioServerTransport());
