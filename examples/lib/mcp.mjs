// The official SDK v2, which serves both the 2026-07-28 revision and the handshake revisions.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

/** @import { Tool } from './invoices.mjs' */

/** @param {Tool[]} tools */
export function createMcpServer(tools) {
  const server = new McpServer({ name: 'invoices', version: '1.0.0' });
  for (const { name, config, run } of tools) {
    server.registerTool(name, config, (args, context) => run(args, context.mcpReq.signal));
  }
  return server;
}

/**
 * Connecting a StdioServerTransport by hand would serve only the handshake revisions.
 * @param {Tool[]} tools
 */
export function serveOverStdio(tools) {
  serveStdio(() => createMcpServer(tools));
}
