# It retries everything on a timer of its own, and says little when it gives up.
stack:
  policy:
    deadline: 8s
    attempt_timeout: 2s
    retry: {attempts: 3, backoff: 200ms, jitter: none, retry_after: [], writes: always}
    errors: vague
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
promises: {attempts: 3, deadline: 10s}
