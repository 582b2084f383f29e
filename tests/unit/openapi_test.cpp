#include <fmt/format.h>

#include "common/config/schema_example.hpp"
#include "tests/support/control.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/raw_client.hpp"

// tests/integration/your_api_test.cpp holds made answers to a real validator.
namespace faultdrill::test {
namespace {

std::string example_of(const std::string& text, const ExampleOptions& options = {}) {
  const Json schema = Json::parse(text);
  const auto made = schema_example(schema, schema, options);
  return made ? made->dump() : "none";
}

TEST(SchemaExample, LetsTheCallerChooseLeavesAndProperties) {
  const std::string schema = R"({"required": ["id", "kind", "made"], "example": {"id": "a", "kind": "x", "made": 1},
    "properties": {"id": {"type": "string"}, "kind": {"enum": ["x"]}, "made": {"readOnly": true}, "n": {"type": "integer"}}})";
  const auto leaf = [](std::string_view name, const Json& own) {
    return own["type"] == "string" ? Json(name) : Json();
  };
  EXPECT_EQ(example_of(schema, {.required_only = true, .leaf = leaf}), R"({"id":"id","kind":"x"})");
  EXPECT_EQ(example_of(schema, {.leaf = leaf}), R"({"id":"id","kind":"x","n":1})");
}

TEST(SchemaExample, GivesAResponseNoSecretNoErrorAndNoNextPage) {
  EXPECT_EQ(example_of(R"({"required": ["next", "password"], "properties": {
      "next": {"type": "string", "nullable": true}, "next_cursor": {"type": "string"}, "error": {"type": "object"},
      "has_more": {"type": "boolean"}, "ok": {"type": "boolean"}, "password": {"writeOnly": true},
      "n": {"type": "integer", "minimum": 1, "exclusiveMinimum": true}}})",
                       {.is_response = true}),
            R"({"has_more":false,"n":2,"next":null,"ok":true})");
}

TEST(SchemaExample, GivesUpWhereNoSmallValueFits) {
  EXPECT_EQ(example_of(R"({"required": ["x"], "properties": {"x": {"$ref": "#"}}})"), "none");
  EXPECT_EQ(example_of(R"({"type": "array", "minItems": 1000000000})"), "none");
  EXPECT_EQ(example_of(R"({"allOf": [{"type": "string"}, {"type": "object"}]})"), "none");
}

const std::string kShop = R"(openapi: 3.0.3
info: {title: Shop, version: "1"}
servers: [{url: "https://shop.example.com/api"}]
paths:
  /orders:
    post:
      operationId: place order
      responses:
        400: {description: bad}
        201:
          headers: {X-Order: {required: true, schema: {type: integer}}}
          content:
            text/html: {example: "<p>"}
            application/vnd.shop+json: {examples: {zulu: {$ref: "#/components/examples/one"}, alpha: {value: 2}}}
  /orders/{order}:
    get:
      operationId: getOrder
      responses: {200: {content: {application/json: {schema: {$ref: "parts/order.yaml#/Order"}}}}}
    delete: {responses: {204: {description: gone}}}
  /compare/{from}...{to}:
    get: {responses: {200: {content: {text/csv: {example: "a,b"}}}}}
  /lost:
    get: {operationId: lost, responses: {200: {$ref: "#/components/responses/nowhere"}}}
components:
  examples: {one: {value: {note: "{{token}} stays", zip: "010"}}}
)";

class Shop : public testing::Test {
 protected:
  Shop() {
    files_.write("parts/order.yaml",
                 R"(Order: {properties: {a: {$ref: "#/Text"}, id: {$ref: "#/Text"}, z: {$ref: "#/Text"}}}
Text: {type: string}
)");
  }

  Drill run(const std::string& tool) {
    const std::string stack = "stack: {policy: {}}\nopenapi: shop.yaml\ntools: {tool: " + tool + "}";
    return drill({"run", "cut-body", "-c", files_.write("stack.yaml", stack)});
  }

  Scratch files_;
  std::string path_ = files_.write("shop.yaml", kShop);
};

TEST_F(Shop, IsServedAsItIs) {
  const Controlled served("", {path_, "--script", "503"});
  EXPECT_EQ(fetch(served.port(), "POST /api/orders").status, 503);
  const RawClient client(served.port());
  client.send("POST /orders HTTP/1.1\r\nConnection: close\r\n\r\n");
  EXPECT_THAT(client.receive().bytes,
              AllOf(StartsWith("HTTP/1.1 201"), HasSubstr("Content-Type: application/vnd.shop+json\r\n"),
                    HasSubstr("X-Order: 1\r\n"), EndsWith(R"({"note":"{{token}} stays","zip":"010"})")));
  EXPECT_EQ(served.counter("commits"), 1);
  served.ask("POST /heal");
  EXPECT_EQ(fetch(served.port(), "GET /api/orders/7").body, R"({"a":"fdstart3x","id":"7","z":"fdend3x"})");
  EXPECT_EQ(fetch(served.port(), "DELETE /api/orders/7").status, 204);
  EXPECT_EQ(fetch(served.port(), "GET /api/compare/a...b").body, "a,b");
  EXPECT_EQ(fetch(served.port(), "GET /api/other").status, 404);
}

TEST_F(Shop, GivesAServeFileItsAnswersAndSupportingRoutes) {
  const Controlled served(
      fmt::format("openapi: {}\nroutes: [{{match: place order, respond: {{json: [1]}}}}, {{match: 'GET /orders/{{n}}', "
                  "script: 429}}]",
                  path_));
  const Fetched placed = fetch(served.port(), "POST /api/orders");
  EXPECT_EQ(std::pair(placed.status, placed.body), std::pair(201, std::string("[1]")));
  EXPECT_EQ(fetch(served.port(), "GET /api/orders/7").status, 429);
  EXPECT_EQ(fetch(served.port(), "GET /orders/7").json()["id"], "7");
  EXPECT_EQ(fetch(served.port(), "DELETE /api/orders/7").status, 204);
  EXPECT_EQ(served.counter("commits"), 1) << "a supporting route is not counted";
  EXPECT_EQ(
      fetch(served.control_port(), "PUT /routes", "openapi: " + path_, {{"Content-Type", "application/yaml"}}).status,
      400);
}

TEST_F(Shop, NamesAToolsRoute) {
  EXPECT_EQ(run("{backend: getOrder}").verdict, "pass");
  EXPECT_EQ(run("{backend: place order}").verdict, "pass");
  EXPECT_THAT(run("{backend: getOrdr}").err, AllOf(HasSubstr("stack.yaml:3"), HasSubstr("\"getOrder\"")));
  EXPECT_THAT(run("{backend: lost}").err, HasSubstr("#/components/responses/nowhere, which is not there"));
  files_.write("shop.yaml", "swagger: '2.0'");
  EXPECT_THAT(run("{backend: getOrder}").err, AllOf(HasSubstr("shop.yaml:1"), HasSubstr("Swagger 2.0")));
}

}  // namespace
}  // namespace faultdrill::test
