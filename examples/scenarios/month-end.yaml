about: Reads and sends overlap while the invoice API throttles, slows down and loses some responses.
phases:
  - name: month end
    rate_limit: 8/s
    script:
      - {delay: {median: 80ms, p99: 1s}, times: 3}
      - {drop: reset, commit: true}
    repeat: true
    per: route
    traffic: {tool: [get_invoice, send_invoice], rate: 10/s, for: 5s}
  - name: quiet again
    traffic: {tool: [get_invoice, send_invoice], for: "{{recovery_time}}", pause: 1s, until: succeeded, in_a_row: 6}
checks: [no-duplicate-effects, bounded-attempts, meets-deadline, comes-back]
figures: signals
