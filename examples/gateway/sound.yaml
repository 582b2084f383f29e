# Its writes carry a key, it honours Retry-After, and its errors tell the agent to stop.
stack:
  policy:
    deadline: 8s
    attempt_timeout: 2s
    retry: {attempts: 3, backoff: 400ms}
    idempotency_key: true
    reconcile: true
    breaker: {opens_after: 5, open_for: 30s}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
    lookup: GET /invoices/{id}/sends
promises:
  attempts: 3
  deadline: 10s
  retry_on: [429, 5xx, reset, timeout]
  breaker: {opens_after: 5, open_for: 30s, probes: 1}
