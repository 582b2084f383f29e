import { z } from 'zod';
import { invoiceTools } from '../../../examples/lib/invoices.mjs';
import { serveOverStdio } from '../../../examples/lib/mcp.mjs';
import { callCrm } from './call.mjs';

const updateInvoice = {
  name: 'update_invoice',
  config: { description: 'Set the note on an invoice.', inputSchema: z.object({ id: z.string(), note: z.string() }) },
  run: ({ id, note }) => callCrm({ method: 'PUT', path: `/invoices/${encodeURIComponent(id)}`, body: note }),
};

serveOverStdio([...invoiceTools(callCrm), updateInvoice]);
