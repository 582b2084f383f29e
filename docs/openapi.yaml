openapi: 3.0.3
info:
  title: faultdrill control API
  version: "1"
  description: Steers `faultdrill serve`. A request body may be JSON or YAML, whatever its Content-Type.
servers: [{url: "http://127.0.0.1:8081"}]
security: [{}, {token: []}]

paths:
  /:
    get:
      summary: The live page
      security: []
      parameters: [&session {$ref: "#/components/parameters/session"}]
      responses:
        "200": {description: The page, content: {text/html: {}}}
        default: &error {$ref: "#/components/responses/Error"}
  /page/{file}:
    get:
      summary: A script or style sheet of the live page
      security: []
      parameters: [{name: file, in: path, required: true, schema: {type: string}}]
      responses: {"200": {description: The file}, default: *error}
  /health:
    get:
      summary: Whether the backend's loop is turning
      security: []
      responses:
        "200":
          description: It is
          content:
            application/json:
              schema: {type: object, properties: {status: {type: string, enum: [ok]}, version: {type: string}}}
        default: *error
  /metrics:
    get:
      summary: The counters of every session and route, for Prometheus
      responses: {"200": {description: The text format, content: {text/plain: {}}}, default: *error}
  /status:
    get:
      summary: Routes, faults and counters
      parameters: [*session]
      responses: &status {"200": {$ref: "#/components/responses/Status"}, default: *error}
  /routes:
    put:
      summary: Replace the routes, promises and checks, and begin a new history
      parameters: [*session]
      requestBody:
        required: true
        description: A serve file. `faultdrill explain serve-file` lists its keys.
        content:
          application/json:
            schema:
              type: object
              required: [routes]
              properties:
                routes: {type: array, items: {type: object}}
                refuse: {type: object}
                openapi: {not: {}, description: "Refused here, since the control API reads no files."}
                promises: {type: object}
                checks: {type: array, items: {type: string}}
      responses: *status
    delete:
      summary: Go back to the routes that the server started with, and begin a new history
      parameters: [*session]
      responses: *status
  /reset:
    post:
      summary: Begin a new history, with an empty ledger and the routes' own scripts from their start
      parameters: [*session]
      responses: *status
  /script:
    put:
      summary: Set the faults of one route, or of each
      parameters: [*session]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                route: {type: string, description: "Its name. Default: every route."}
                script: {description: A step or a list of steps.}
                repeat: {type: boolean}
                per: {description: "route (default), intent, key or {header: NAME}."}
                rate_limit: {description: "As in 50/60s, or a map."}
      responses: *status
    delete:
      summary: Clear the faults of one route, or of each. Held requests stay held.
      parameters: [*session, {name: route, in: query, schema: {type: string}}]
      responses: *status
  /refuse:
    post:
      summary: Reset open connections and refuse new ones
      parameters: [*session]
      responses: *status
  /heal:
    post:
      summary: Clear every fault, listen again and release held requests
      parameters: [*session]
      responses: *status
  /history:
    get:
      summary: A page of events
      parameters:
        - *session
        - &from {$ref: "#/components/parameters/from"}
        - &limit {$ref: "#/components/parameters/limit"}
        - {name: event, in: query, description: Keeps these kinds., schema: &names {type: array, items: {type: string}}}
      responses:
        "200":
          description: The page
          content:
            application/json:
              schema:
                type: object
                properties:
                  history: &history {type: integer, description: The history's id. An offset holds only within it.}
                  next: &next {type: integer, description: The next page's `from`.}
                  more: {type: boolean}
                  events: {type: array, items: &event {$ref: "#/components/schemas/Event"}}
        default: *error
  /ledger:
    get:
      summary: A page of commits, each with its request
      parameters: [*session, *from, *limit]
      responses:
        "200":
          description: The page
          content:
            application/json:
              schema:
                type: object
                properties:
                  history: *history
                  next: *next
                  more: {type: boolean}
                  commits: {type: array, items: {type: object, properties: {commit: *event, request: *event}}}
        default: *error
  /calls:
    post:
      summary: Mark the start of a call
      parameters: [*session]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                route: {type: string, description: "Its name. Default: the only route."}
                guard: {type: boolean, description: "Spares it every fault, to show what is normal for the route."}
                alone: {type: boolean, description: Requests on the route that carry no token are this call's.}
      responses:
        "201":
          description: The call's requests must carry one of these
          content:
            application/json:
              schema:
                type: object
                properties: {token: {type: string}, uuid: {type: string}, traceparent: {type: string}}
        default: *error
  /calls/{token}/end:
    post:
      summary: Mark the end of a call
      parameters: [*session, {name: token, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [outcome]
              properties:
                outcome: {type: string, enum: [success, fallback, failure, unknown, cancelled]}
                status: {type: integer, description: The HTTP status that the caller got.}
                text: {type: string, description: "A message, for the evidence."}
                body: {type: string, description: The whole body that the caller got.}
      responses:
        "200":
          description: How many attempts were tied to it
          content: {application/json: {schema: {type: object, properties: {attempts: {type: integer}}}}}
        default: *error
  /verdict:
    get:
      summary: Judge the marked calls
      parameters: [*session, {name: check, in: query, description: Keeps these checks., schema: *names}]
      responses:
        "200":
          description: The report that `faultdrill check --json` writes
          content:
            application/json:
              schema:
                type: object
                additionalProperties: true
                properties:
                  verdict: {type: string, enum: [pass, fail, inconclusive]}
                  scenarios: {type: array, items: {type: object}}
        default: *error
  /sessions:
    get:
      summary: The status of every session
      responses:
        "200":
          description: In the order of their names
          content:
            application/json:
              schema: {type: object, properties: {sessions: {type: array, items: {$ref: "#/components/schemas/Status"}}}}
        default: *error
    post:
      summary: Open a session, with its own backend port, ledger and history
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$", description: "Default: a fresh one."}
                port: {type: integer, description: "Default: a free one."}
      responses: {"201": {$ref: "#/components/responses/Status"}, default: *error}
  /sessions/{name}:
    delete:
      summary: End a session and its history
      parameters: [{name: name, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: Its port is closed
          content: {application/json: {schema: {type: object, properties: {deleted: {type: string}}}}}
        default: *error

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Asked for if the server was given one.}
  parameters:
    session: {name: session, in: query, schema: {type: string, default: default}}
    from: {name: from, in: query, description: A byte offset in the history., schema: {type: integer, default: 0}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}}
  responses:
    Status:
      description: The session's state, just after any change
      content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
    Error:
      description: Nothing was changed
      content:
        application/json:
          schema:
            type: object
            properties: {error: {type: object, properties: {code: {type: integer}, message: {type: string}}}}
  schemas:
    Event:
      type: object
      description: A line of the history. Fields that are empty or zero are left out.
      additionalProperties: true
      properties:
        event: {type: string}
        t: {type: integer, description: Microseconds since the history began.}
    Status:
      type: object
      properties:
        session: {type: string}
        backend: {type: string, description: Its URL.}
        refusing: {type: boolean}
        history: {type: object, properties: {id: {type: integer}, file: {type: string}, bytes: {type: integer}}}
        counters:
          type: object
          properties:
            requests: {type: integer}
            faults: {type: integer}
            commits: {type: integer}
            calls: {type: integer}
            held_requests: {type: integer}
            pending_commits: {type: integer}
            open_calls: {type: integer}
        routes:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              match: {type: string}
              script: {type: string, description: In words. Empty if none is set.}
              requests: {type: integer}
              faults: {type: integer}
