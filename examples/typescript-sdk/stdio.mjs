import { callCrm } from '../lib/call.mjs';
import { invoiceTools } from '../lib/invoices.mjs';
import { serveOverStdio } from '../lib/mcp.mjs';

serveOverStdio(invoiceTools(callCrm));
