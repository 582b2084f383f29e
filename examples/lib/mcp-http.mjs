import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { createMcpServer } from './mcp.mjs';

/** @param {import('./invoices.mjs').Tool[]} tools */
export function mcpHttpHandler(tools) {
  return toNodeHandler(createMcpHandler(() => createMcpServer(tools)));
}
