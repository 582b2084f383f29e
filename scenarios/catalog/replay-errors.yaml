about: "For replay: the recorded calls in their order and pacing, each meeting a 503 first."
phases:
  - script: 503
    traffic: {recorded: true, intents: 200}
checks: [faithful-retries, bounded-attempts, truthful-outcome, meets-deadline]
