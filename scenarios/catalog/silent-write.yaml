about: A write commits, and the backend then says nothing.
tools: write
isolate: true
phases:
  - script: {drop: hang, commit: true}
    traffic: {}
  - script: [{drop: hang, commit: true}, {drop: hang, times: forever}]
    traffic: {}
checks: [no-duplicate-effects, reconciles-lost-writes]
