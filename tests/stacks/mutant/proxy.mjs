// Plain HTTP: each request is passed on under its own method and path.
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { runCall } from './call.mjs';
import { defect } from './defects.mjs';
import { isClientError } from './reply.mjs';

function failureStatus({ reply, inDoubt }) {
  // Over HTTP only a 5xx tells the caller that a write may have been applied.
  if (inDoubt) return 502;
  if (reply.kind === 'rate' || reply.kind === 'concurrency') return 429;
  return isClientError(reply) ? reply.kind : 502;
}

function answer(response, outcome) {
  response.setHeader('content-type', 'application/json');
  if (outcome.ok) return response.end(outcome.text);
  response.statusCode = failureStatus(outcome);
  if (response.statusCode === 429 && !defect(`${outcome.reply.kind}-rejection-lacks-retry-after`)) {
    response.setHeader('retry-after', outcome.reply.retryAfter ?? '1');
  }
  return response.end(JSON.stringify({ error: outcome.text }));
}

export function serveProxy(port) {
  createServer(async (request, response) => {
    const hangUp = new AbortController();
    response.on('close', () => response.writableEnded || hangUp.abort());
    let json;
    try {
      const body = await readText(request);
      json = body ? JSON.parse(body) : undefined;
    } catch {
      response.writeHead(400).end();
      return;
    }
    answer(response, await runCall({ method: request.method, path: request.url, json }, hangUp.signal));
  }).listen(port, '127.0.0.1');
}
