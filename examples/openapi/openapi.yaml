openapi: 3.1.0
info: {title: Invoices, version: "1"}
servers:
  - url: https://api.example.com/v1
paths:
  /invoices/{id}:
    get:
      operationId: getInvoice
      responses:
        "200":
          description: The invoice.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Invoice"}
  /invoices/{id}/sends:
    post:
      operationId: sendInvoice
      responses:
        "201":
          description: It is on its way.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Send"}
              example: {id: snd_4f2a, to: a@example.com, queued_at: "2026-03-02T10:00:00Z"}
components:
  schemas:
    Invoice:
      type: object
      required: [id, customer, number, status, lines, total]
      additionalProperties: false
      properties:
        id: {type: string}
        customer: {type: string}
        number: {type: string, pattern: "^INV-[0-9]{6}$"}
        status: {enum: [open, paid, void]}
        due: {type: [string, "null"], format: date}
        replaces: {$ref: "#/components/schemas/Invoice"}
        lines:
          type: array
          minItems: 1
          items:
            type: object
            required: [text, cents]
            properties: {text: {type: string}, cents: {type: integer, minimum: 50}}
        total: {type: number, exclusiveMinimum: 0}
    Send:
      type: object
      required: [id, to, queued_at]
      properties:
        id: {type: string}
        to: {type: string, format: email}
        queued_at: {type: string, format: date-time}
