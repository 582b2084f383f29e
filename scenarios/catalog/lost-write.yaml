about: The response to a write is lost, whether or not the write has committed.
tools: write
isolate: true
phases:
  - each: [reset, close]
    script: {drop: "{{each}}", commit: true}
    traffic: {}
  - each: [500, 502, 503, 504]
    script: {status: "{{each}}", commit: true}
    traffic: {}
  - script: {drop: close, at: body}
    traffic: {}
  - script: {drop: reset}
    traffic: {}
  # No retry gets through, so only the stack's own words can settle these.
  - script: [{drop: reset, commit: true}, {drop: reset, times: forever}]
    traffic: {}
  - script: [{drop: close, commit: true}, {status: 429, times: forever}]
    traffic: {}
  - script: {drop: reset, times: forever}
    traffic: {}
checks: [no-duplicate-effects, reconciles-lost-writes, truthful-outcome]
