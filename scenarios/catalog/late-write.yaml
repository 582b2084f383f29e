about: The connection is lost, and the write lands afterwards, when a lookup has already missed it.
tools: write
isolate: true
phases:
  - script: {drop: reset, commit: 3s}
    traffic: {}
  - script: {drop: close, commit: 500ms}
    traffic: {}
checks: [reconciles-lost-writes, no-duplicate-effects, truthful-outcome]
