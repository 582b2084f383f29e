about: 429 and 503 with Retry-After, in each promised form.
needs: retry_after
isolate: true
phases:
  # With no header first, to learn the stack's own backoff.
  - each: [429, 503]
    script: "{{each}}"
    traffic: {}
  # The delay lets a hedge arrive before the header leaves.
  - each: "{{retry_after}}"
    name: 429 with Retry-After as {{each}}
    script: {status: 429, delay: 20ms, retry_after: {wait: "{{retry_wait}}", as: "{{each}}"}}
    traffic: {}
  - each: "{{retry_after}}"
    name: 503 with Retry-After as {{each}}
    script: {status: 503, delay: 20ms, retry_after: {wait: "{{retry_wait}}", as: "{{each}}"}}
    traffic: {}
checks: [honors-retry-after]
