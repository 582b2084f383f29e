about: "For replay: the recorded calls in their order and pacing, each meeting a 429 with Retry-After first."
needs: retry_after
phases:
  - each: "{{retry_after}}"
    name: 429 with Retry-After as {{each}}
    restart: true
    script: {status: 429, delay: 20ms, retry_after: {wait: "{{retry_wait}}", as: "{{each}}"}}
    traffic: {recorded: true, intents: 50}
checks: [honors-retry-after, bounded-attempts]
