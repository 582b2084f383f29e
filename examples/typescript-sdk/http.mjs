import { callCrm } from '../lib/call.mjs';
import { invoiceTools } from '../lib/invoices.mjs';
import { listen } from '../lib/listen.mjs';
import { mcpHttpHandler } from '../lib/mcp-http.mjs';

listen(mcpHttpHandler(invoiceTools(callCrm)));
