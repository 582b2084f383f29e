# The Java or the .NET proxy, whichever PROXY starts.
stack:
  command: [sh, -c, "{{env.PROXY}}"]
  protocol: http
  env: {URL: "{{backend}}", PORT: "{{port}}"}
tools:
  get_invoice:
    backend: GET /invoices/{id}
promises:
  attempts: 1
  deadline: 21s
  breaker: {opens_after: 3, open_for: 1m, trips_on: [503]}
