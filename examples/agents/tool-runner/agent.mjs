// Anthropic's tool runner, as a command that takes one prompt. It has no cap on its steps unless it is given one.
import Anthropic from '@anthropic-ai/sdk';
import { betaZodTool } from '@anthropic-ai/sdk/helpers/beta/zod';
import { z } from 'zod';
import { ATTEMPT_TIMEOUT_MS, isSuccess, sendOnce } from '../../lib/crm.mjs';
import { MENDED } from '../../lib/variant.mjs';

const getInvoice = betaZodTool({
  name: 'get_invoice',
  description: 'Read an invoice.',
  inputSchema: z.object({ id: z.string() }),
  run: async ({ id }) => {
    const reply = await sendOnce({ method: 'GET', path: `/invoices/${encodeURIComponent(id)}` }, ATTEMPT_TIMEOUT_MS);
    if (!isSuccess(reply)) throw new Error('The CRM is unavailable.');
    return reply.body;
  },
});

const answer = await new Anthropic().beta.messages.toolRunner({
  model: 'claude-opus-4-5',
  max_tokens: 1024,
  messages: [{ role: 'user', content: process.argv[3] }],
  tools: [getInvoice],
  ...(MENDED && { max_iterations: 3 }),
});
console.log(answer.content);
