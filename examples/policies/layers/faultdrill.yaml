# A client, a gateway and a connector that each retry. The connector has no retryPolicy, which means four retries.
stack:
  protocol: http
  policy: [appsettings.json, ../apim-retry/policy.xml, workflow.json]
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
# What the client's author believes. Without this line, the 45 attempts that the layers imply would be the promise.
promises: {attempts: 3}
