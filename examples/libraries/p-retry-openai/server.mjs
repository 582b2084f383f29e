// The openai client retries twice by itself, so four tries by p-retry make twelve attempts.
import OpenAI from 'openai';
import pRetry from 'p-retry';
import { z } from 'zod';
import { requireEnv } from '../../lib/env.mjs';
import { serveOverStdio } from '../../lib/mcp.mjs';
import { success } from '../../lib/results.mjs';
import { MENDED } from '../../lib/variant.mjs';

const openai = new OpenAI({
  baseURL: requireEnv('MODEL_URL'),
  apiKey: 'unused',
  timeout: 700,
  ...(MENDED && { maxRetries: 0 }),
});

serveOverStdio([{
  name: 'summarize',
  config: {
    description: 'Summarize a text.',
    inputSchema: z.object({ text: z.string() }),
    annotations: { readOnlyHint: true },
  },
  async run({ text }) {
    const completion = await pRetry(
      () => openai.chat.completions.create({ model: 'any', messages: [{ role: 'user', content: `Summarize: ${text}` }] }),
      { retries: 3, minTimeout: 100 },
    );
    return success(completion.choices[0].message.content ?? '');
  },
}]);
