import { z } from 'zod';

/** @import { ToolResult } from './results.mjs' */
/** @import { CrmRequest } from './crm.mjs' */

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {{description: string, inputSchema: z.ZodObject, annotations: {readOnlyHint: boolean}}} config
 * @property {(args: Record<string, unknown>, signal: AbortSignal) => Promise<ToolResult>} run
 */

/** @param {unknown} id */
const invoicePath = (id) => `/invoices/${encodeURIComponent(String(id))}`;

/**
 * The two tools that the examples offer. They differ only in how a request is sent.
 * @param {(request: CrmRequest, signal: AbortSignal) => Promise<ToolResult>} send
 * @returns {Tool[]}
 */
export function invoiceTools(send) {
  return [
    {
      name: 'get_invoice',
      config: {
        description: 'Read an invoice.',
        inputSchema: z.object({ id: z.string() }),
        annotations: { readOnlyHint: true },
      },
      run: ({ id }, signal) => send({ method: 'GET', path: invoicePath(id) }, signal),
    },
    {
      name: 'send_invoice',
      config: {
        description: 'Email an invoice to a customer.',
        inputSchema: z.object({ id: z.string(), to: z.string() }),
        annotations: { readOnlyHint: false },
      },
      run: ({ id, to }, signal) =>
        send(
          {
            method: 'POST',
            path: `${invoicePath(id)}/sends`,
            headers: { 'content-type': 'application/json' },
            body: JSON.stringify({ to }),
          },
          signal,
        ),
    },
  ];
}
