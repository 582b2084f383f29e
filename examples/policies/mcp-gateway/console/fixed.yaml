timeout: 5s
circuit_breaker:
  fallback:
    json: {items: []}
