# Caddy's passive health check is a breaker: each failure is remembered for fail_duration.
stack:
  command: caddy run --config {{dir}}/Caddyfile
  protocol: http
  env: {XDG_CONFIG_HOME: "{{dir}}", XDG_DATA_HOME: "{{dir}}"}
  files:
    Caddyfile: |
      {
        admin off
      }
      http://127.0.0.1:{{port}} {
        bind 127.0.0.1
        reverse_proxy 127.0.0.1:{{backend.port}} {
          max_fails 3
          fail_duration 3s
          unhealthy_status 5xx
          transport http {
            response_header_timeout 500ms
            read_timeout 1s
            keepalive off
          }
        }
      }
tools:
  get_invoice:
    backend: GET /invoices/{id}
  send_invoice:
    backend: POST /invoices/{id}/sends
promises:
  attempts: 1
  deadline: 3s
  breaker: {opens_after: 3, window: 3s, open_for: 3s}
