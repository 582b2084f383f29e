// An agent service that takes each prompt through the next of the vendors' own clients, plain and streamed. It withdraws
// the tool after two calls, and exits if a client cannot read the model's last words.
import { text } from 'node:stream/consumers';
import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { listen } from '../../examples/lib/listen.mjs';

const openai = new OpenAI();
const anthropic = new Anthropic();
const name = 'get_invoice';
const schema = { type: 'object' };
const model = 'any';

async function run({ id }) {
  const response = await fetch(`${process.env.CRM_URL}/invoices/${id}`);
  return response.ok ? response.text() : 'Something went wrong.';
}

// Each makes one step, and gives the last words or nothing.
async function chat(messages, tool_choice, streams) {
  const body = { model, messages, tool_choice, tools: [{ type: 'function', function: { name, parameters: schema } }] };
  const { completions } = openai.chat;
  const { message } = (await (streams ? completions.stream(body).finalChatCompletion() : completions.create(body))).choices[0];
  const call = message.tool_calls?.[0];
  if (!call) return message.content;
  messages.push(message, { role: 'tool', tool_call_id: call.id, content: await run(JSON.parse(call.function.arguments)) });
}

async function responses(input, tool_choice, streams) {
  const body = { model, input, tool_choice, tools: [{ type: 'function', name, parameters: schema }] };
  const [item] = (await (streams ? openai.responses.stream(body).finalResponse() : openai.responses.create(body))).output;
  if (item.type === 'message') return item.content[0].text;
  input.push(item, { type: 'function_call_output', call_id: item.call_id, output: await run(JSON.parse(item.arguments)) });
}

async function claude(messages, type, streams) {
  const body = { model, messages, max_tokens: 9, tool_choice: { type }, tools: [{ name, input_schema: schema }] };
  const { content } = await (streams ? anthropic.messages.stream(body).finalMessage() : anthropic.messages.create(body));
  if (content[0].type === 'text') return content[0].text;
  const result = { type: 'tool_result', tool_use_id: content[0].id, content: [{ type: 'text', text: await run(content[0].input) }] };
  messages.push({ role: 'assistant', content }, { role: 'user', content: [result] });
}

// Each client has one memory for all its prompts.
const ways = [chat, responses, claude].flatMap((step) => [false, true].map((streams) => ({ step, streams, memory: [] })));
let prompts = 0;

listen(async (request, response) => {
  const { step, streams, memory } = ways[prompts++ % ways.length];
  memory.push({ role: 'user', content: JSON.parse(await text(request)).prompt });
  let words;
  for (let steps = 0; words === undefined; ++steps) words = await step(memory, steps < 2 ? 'auto' : 'none', streams);
  if (!words.includes('scripted model')) process.exit(1);
  response.end(words);
});
