stack:
  command: /usr/bin/python3 urllib3_retry.py
  protocol: http
  env: {CRM_URL: "{{backend}}", PORT: "{{port}}"}
tools:
  get_invoice:
    backend: GET /invoices/{id}
  set_note:
    backend: PUT /invoices/{id}/note
  send_invoice:
    backend: POST /invoices/{id}/sends
