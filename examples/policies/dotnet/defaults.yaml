# AddStandardResilienceHandler() as it comes. It repeats a POST whose response was lost.
stack: {policy: dotnet-standard, protocol: http}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
    idempotency: none
