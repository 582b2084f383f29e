about: "For replay: the recorded calls in their order and pacing, each losing its first response after any commit."
phases:
  - script: {drop: reset, commit: true}
    traffic: {recorded: true, intents: 200}
checks: [no-duplicate-effects, reconciles-lost-writes, truthful-outcome]
