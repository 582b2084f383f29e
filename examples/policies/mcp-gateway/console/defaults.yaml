timeout: 5s
circuit_breaker: {enabled: true}
