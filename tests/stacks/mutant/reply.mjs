// A reply's `kind` is its status; or `reset`, `close`, `timeout` or `cut` if no whole answer came;
// or `open`, `disabled`, `rate` or `concurrency` if the stack refused to send the request.

const isStatus = (kind, from, to) => typeof kind === 'number' && kind >= from && kind <= to;

export const isSuccess = ({ kind }) => isStatus(kind, 200, 299);
export const isClientError = ({ kind }) => isStatus(kind, 400, 499);
export const isServerError = ({ kind }) => isStatus(kind, 500, 599);
export const isLost = ({ kind }) => ['reset', 'close', 'timeout', 'cut'].includes(kind);
export const isOutage = (reply) => isLost(reply) || isServerError(reply);
export const isTransient = (reply) => isOutage(reply) || reply.kind === 408 || reply.kind === 429;

/** For defects that treat every 5xx alike. */
export const family = (reply) => (isServerError(reply) ? '5xx' : reply.kind);
