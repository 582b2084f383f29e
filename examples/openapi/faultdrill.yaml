# The server checks each response against the API's schemas, and reaches the API over HTTPS.
# Needs Debian's python3-httpx, python3-tenacity, python3-jsonschema and python3-yaml.
stack:
  command: /usr/bin/python3 validating_server.py
  env: {CRM_URL: "{{backend}}/v1", PYTHONPATH: ../lib}
backend: {tls: true}
openapi: openapi.yaml
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: getInvoice
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: sendInvoice
promises: {attempts: 3, deadline: 3s}
