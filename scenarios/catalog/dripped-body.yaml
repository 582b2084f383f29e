about: The body trickles in for longer than the deadline, so no per-read timeout fires.
isolate: true
phases:
  - name: body dripped past the deadline
    script: {slow_body: "{{past_deadline}}", times: forever}
    traffic: {}
checks: [meets-deadline, truthful-outcome]
