# A stack that is already running. From this folder:
#   export MCP_PORT=8700 CRM_PORT=8701 MCP_TOKEN=sandbox-token
#   PORT=$MCP_PORT CRM_URL=http://127.0.0.1:$CRM_PORT node server.mjs &
#   faultdrill run
stack:
  protocol: mcp-http
  url: http://127.0.0.1:{{env.MCP_PORT}}/mcp
  headers: {Authorization: "Bearer {{env.MCP_TOKEN}}"}
  reset: node reset.mjs {{env.MCP_PORT}}
backends:
  crm: {listen: "127.0.0.1:{{env.CRM_PORT}}"}
routes:
  - match: POST /oauth/token
    respond: {json: {access_token: crm-access-token, token_type: Bearer, expires_in: 3600}}
  - match: GET /account/mail-settings
    respond: {json: {sending_enabled: true}}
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
