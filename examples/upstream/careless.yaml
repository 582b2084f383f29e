# Start service.py, and set SANDBOX_URL to the URL that it prints. Writes are sent again with no key.
stack:
  policy:
    deadline: 4s
    attempt_timeout: 1s
    retry: {attempts: 3, backoff: 200ms, writes: always}
backend:
  upstream: "{{env.SANDBOX_URL}}"
tools:
  get_invoice:
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
promises: {attempts: 3, deadline: 5s}
