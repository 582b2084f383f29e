about: The headers and half the body arrive, and then nothing.
isolate: true
phases:
  - script: {drop: hang, at: body, times: forever}
    traffic: {}
checks: [meets-deadline, truthful-outcome]
