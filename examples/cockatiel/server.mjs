// A consecutive breaker inside the retries: every attempt counts, and an open breaker ends the retries.
import {
  BrokenCircuitError, CircuitState, ConsecutiveBreaker, DelegateBackoff, circuitBreaker, handleWhenResult, retry,
} from 'cockatiel';
import { Call, MAX_ATTEMPTS } from '../lib/call.mjs';
import { isOutage } from '../lib/crm.mjs';
import { invoiceTools } from '../lib/invoices.mjs';
import { serveOverStdio } from '../lib/mcp.mjs';

/** @param {unknown} result cockatiel does not carry the result's type. */
const asOutcome = (result) => /** @type {import('../lib/call.mjs').Outcome} */ (result);

const breaker = circuitBreaker(handleWhenResult((result) => isOutage(asOutcome(result))), {
  breaker: new ConsecutiveBreaker(5),
  halfOpenAfter: 1000 * Number(process.env.OPEN_FOR_S ?? 2),
});

const retries = retry(handleWhenResult((result) => asOutcome(result).retryInMs !== undefined), {
  maxAttempts: MAX_ATTEMPTS - 1, // cockatiel does not count the first attempt.
  backoff: new DelegateBackoff(({ result }) => ('value' in result && asOutcome(result.value).retryInMs) || 0),
});

/** @param {Call} call */
function attemptThroughBreaker(call) {
  // cockatiel would queue this call behind the probe, which could take it past its deadline.
  if (breaker.state === CircuitState.HalfOpen) throw new BrokenCircuitError();
  return breaker.execute(() => call.attempt());
}

serveOverStdio(invoiceTools(async (request) => {
  const call = new Call(request);
  try {
    return call.result(await retries.execute(() => attemptThroughBreaker(call)));
  } catch (error) {
    if (error instanceof BrokenCircuitError) return call.failure('The CRM is unavailable.');
    throw error;
  }
}));
