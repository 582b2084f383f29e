# The mended runbook wrapper with a breaker that stays open for 15 minutes.
stack:
  command: /usr/bin/python3 ../../../examples/runbook-wrapper/mended.py
  protocol: mcp-stdio
  env: {CRM_URL: "{{backend}}", PYTHONPATH: ../../../examples/lib, OPEN_FOR_S: "900", DISABLED_FLAG: "{{dir}}/disabled"}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
promises:
  attempts: 3
  deadline: 3s
  retry_on: [429, 500, 502, 503, 504, reset, timeout]
  backoff: {min: 100ms, max: 500ms, growth: 2, jitter: true}
  cancels: true
  breaker: {opens_after: 5, open_for: 15m, probes: 1, closes_after: 1, counts: attempts, trips_on: [429, 503, reset, timeout]}
  kill_switch: {disable: "touch {{dir}}/disabled", enable: "rm -f {{dir}}/disabled", refresh: 200ms}
