about: A 429 asks for a wait that is longer than the deadline.
isolate: true
watch: 0s
phases:
  - name: 429 with Retry-After past the deadline
    script: {status: 429, retry_after: "{{past_deadline}}", times: forever}
    traffic: {}
checks: [meets-deadline]
