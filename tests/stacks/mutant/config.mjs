// The stack files choose the features through the environment.
const { env } = process;

export const BACKENDS = [env.CRM_URL, env.SECOND_CRM_URL].filter(Boolean);
export const ATTEMPTS = Number(env.ATTEMPTS ?? 4);
/** `key` resends a write under its idempotency key; `lookup` is for a backend that has no keys. */
export const WRITES = env.WRITES ?? 'key';
/** `count`, `slow` or `ratio`. */
export const BREAKER = env.BREAKER;
export const LIMITS = env.LIMITS === 'enforced';
export const DISABLED_FLAG = env.DISABLED_FLAG;
/** With a port the stack is a plain HTTP proxy; without, an MCP server on stdio. */
export const PORT = env.PORT;

export const ATTEMPT_TIMEOUT_MS = 700;
export const TOTAL_MS = 2500;
