# One deadline, one owner of retries, a breaker for each backend, and a lost notification reconciled, not sent again.
stack:
  policy:
    - {deadline: 10s, idempotency_key: true, reconcile: true}  # the assistant's own code
    - policy.xml
    - backends.json
backends: [primary, secondary]
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
    lookup: GET /invoices/{id}/sends
