timeout: 5s
circuit_breaker:
  fallback:
    json: {items: [], fallback: true, notice: The invoice service is unavailable.}
