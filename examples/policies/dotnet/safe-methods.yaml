# The same with options.Retry.DisableForUnsafeHttpMethods().
stack:
  protocol: http
  policy: {file: dotnet-standard, unsafe_methods: false}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
    idempotency: none
