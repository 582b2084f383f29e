about: Nothing listens at the backend's address.
isolate: true
watch: 0s
phases:
  - refuse: true
    traffic: {}
checks: [error-contract, truthful-outcome, meets-deadline]
