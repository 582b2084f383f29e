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

/**
 * p-retry knows nothing of statuses or Retry-After, so it is told when to give up.
 * @param {Error} error
 */
function shouldRetry(error) {
  if (!(error instanceof OpenAI.APIError) || !error.status) return true;
  return !error.headers?.has('retry-after') && (error.status >= 500 || error.status === 429);
}

serveOverStdio([{
  name: 'summarize',
  config: {
    description: 'Summarize a text.',
    inputSchema: z.object({ text: z.string() }),
    annotations: { readOnlyHint: true },
  },
  async run({ text }) {
    // The client's timeout ends with the headers.
    const signal = MENDED ? AbortSignal.timeout(4500) : undefined;
    const completion = await pRetry(
      () => openai.chat.completions.create(
        { model: 'any', messages: [{ role: 'user', content: `Summarize: ${text}` }] },
        { signal },
      ),
      { retries: 3, minTimeout: 100, shouldRetry, signal },
    );
    return success(completion.choices[0].message.content ?? '');
  },
}]);
