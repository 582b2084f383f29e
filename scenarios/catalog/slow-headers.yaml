about: The headers trickle in for longer than the deadline, so no per-read timeout fires.
isolate: true
phases:
  - name: headers dripped past the deadline
    script: {slow_headers: "{{past_deadline}}", times: forever}
    traffic: {}
checks: [meets-deadline]
