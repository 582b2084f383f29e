// A LangChain agent as an HTTP service. A tool error that says only "something went wrong" invites the model to call
// again, until LangChain's recursion limit.
import { json } from 'node:stream/consumers';
import { ChatOpenAI } from '@langchain/openai';
import { createAgent, tool } from 'langchain';
import { z } from 'zod';
import { callCrm } from '../../lib/call.mjs';
import { invoiceTools } from '../../lib/invoices.mjs';
import { listen } from '../../lib/listen.mjs';
import { MENDED } from '../../lib/variant.mjs';

const tools = invoiceTools(callCrm).map(({ name, config, run }) =>
  tool(
    async (args, { signal }) => {
      const { content, isError } = await run(args, signal ?? new AbortController().signal);
      return isError && !MENDED ? 'Something went wrong.' : content[0].text;
    },
    { name, description: config.description, schema: config.inputSchema },
  ),
);
const agent = createAgent({ model: new ChatOpenAI({ model: 'gpt-4o' }), tools });
const Chat = z.object({ message: z.string() });

listen(async (request, response) => {
  try {
    const { message } = Chat.parse(await json(request));
    const { messages } = await agent.invoke({ messages: [{ role: 'user', content: message }] });
    response.end(messages.at(-1)?.text);
  } catch (error) {
    response.writeHead(500).end(String(error));
  }
});
