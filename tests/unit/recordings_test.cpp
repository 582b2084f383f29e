#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/config/document.hpp"
#include "common/history/argument_values.hpp"
#include "driver/recordings/recording.hpp"
#include "scenarios/stack_file.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

using Texts = std::vector<std::string>;

Recording read_text_as_recording(std::string_view text) {
  static const StackFile kStack = read_stack_file(parse_document("f.yaml", gateway_stack("{}")), "f.yaml");
  Scratch files;
  return read_recording(files.write("traffic", text), kStack.tools, 1, [] { return false; });
}

std::string arguments_of(const Recording& recording, const Recording::Call& call) {
  return recording.load(call).recorded.value_or(RecordedCall()).arguments;
}

Texts calls_in(std::string_view text) {
  const Recording recording = read_text_as_recording(text);
  Texts calls;
  for (const auto& call : recording.calls) calls.push_back(call.tool->info.name + " " + arguments_of(recording, call));
  return calls;
}

/// As in `2:b@1.5`: the conversation, the id and the time.
Texts schedule_of(std::string_view text) {
  const Recording recording = read_text_as_recording(text);
  Texts calls;
  for (const auto& call : recording.calls) {
    const Json arguments = parse_json(arguments_of(recording, call));
    calls.push_back(fmt::format("{}:{}@{}", call.conversation, json_text(arguments["id"]), to_seconds(call.at)));
  }
  return calls;
}

Texts left_out_of(std::string_view text) {
  Texts lines;
  const Recording recording = read_text_as_recording(text);
  for (const LeftOut& left_out : recording.info.left_out) lines.push_back(describe(left_out, "f"));
  return lines;
}

Json chat_call(std::string_view id, std::string_view invoice) {
  const Json function{{"name", "get_invoice"}, {"arguments", Json{{"id", invoice}}.dump()}};
  return {{"role", "assistant"}, {"tool_calls", Json::array({{{"id", id}, {"function", function}}})}};
}
Json user(std::string_view text) { return {{"role", "user"}, {"content", text}}; }
std::string exchange(const std::vector<Json>& messages, const Json& answer) {
  return Json{{"request", {{"messages", messages}}}, {"response", {{"choices", Json::array({{{"message", answer}}})}}}}
             .dump() +
         "\n";
}
std::string rpc(std::string_view invoice) {
  return fmt::format(
      R"({{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"get_invoice","arguments":{{"id":"{}"}}}}}})",
      invoice);
}

TEST(Recordings, OneConversationGivesTheSameCallsInEachFormatHoweverItIsSaved) {
  const Texts expected{R"(get_invoice {"id":"INV-1042"})", R"(send_invoice {"id":"INV-1042","to":"zoë@example.com"})",
                       R"(get_invoice {"id":"INV-1043"})", R"(send_invoice {"id":"INV-1043","to":"会计@example.com"})"};
  for (const std::string name :
       {"openai-chat.json", "openai-responses.jsonl", "anthropic.json", "otlp.json", "mcp.har", "json-rpc.log"}) {
    const std::string text = read_file(source_path("examples/replay/" + name), 1 << 20);
    Texts forms{text, "\xef\xbb\xbf" + text, text, std::string(trim(text))};
    replace_all(forms[2], "\n", " \r\n\r\n");
    if (const Json whole = parse_json(text); !whole.is_discarded())
      forms.insert(forms.end(), {whole.dump(), whole.dump(0), whole.dump(1, '\t', true)});
    for (const std::string& form : forms) {
      EXPECT_EQ(calls_in(form), expected) << form;
      EXPECT_THAT(left_out_of(form), IsEmpty()) << form;
      EXPECT_EQ(read_text_as_recording(form).info.conversations, 1) << form;
    }
  }
}

TEST(Recordings, ACallThatRequestsRepeatCountsOnceAndItsIdMayRecur) {
  const Json first = chat_call("call_1", "a");
  const std::string one = exchange({user("hi")}, first);
  const std::string two = exchange({user("hi"), first}, chat_call("call_2", "b"));
  EXPECT_THAT(schedule_of(one + two), ElementsAre("1:a@0", "1:b@0"));
  // Another conversation, whether or not it begins in the same way.
  EXPECT_EQ(calls_in(one + two + one + two).size(), 4);
  EXPECT_EQ(calls_in(Json{user("hi"), first}.dump() + Json{user("hello"), first}.dump()).size(), 2);
  // A model that numbers each turn's calls from 1.
  EXPECT_EQ(calls_in(one + exchange({user("hi"), first}, first) + exchange({user("hi"), first, first}, {})).size(), 2);
  // A window that slides past the opening.
  const Json unique = chat_call("call_Zq3kX9vB1mN7cL2pR8tY4wD6", "a");
  EXPECT_EQ(calls_in(exchange({user("hi")}, unique) + exchange({unique, user("more")}, {})).size(), 1);
}

TEST(Recordings, ConversationsKeepTheirTimes) {
  const auto logged = [](std::string_view envelope, std::string_view invoice) {
    return fmt::format("{{{}, \"message\": {}}}\n", envelope, Json(rpc(invoice)).dump());
  };
  EXPECT_THAT(schedule_of(logged(R"("session_id": 1, "ts": 1772442900)", "a") +
                          logged(R"("sessionId": 2, "time": "2026-03-02T10:15:03.5+01:00")", "c") +
                          logged(R"("session_id": 1, "timestamp": 1772442902000)", "b")),
              ElementsAre("1:a@0", "1:b@2", "2:c@3.5"));
  EXPECT_THAT(schedule_of("[" + rpc("a") + "," + rpc("a") + "]"), ElementsAre("1:a@0", "1:a@0"));
}

TEST(Recordings, StreamedCallsAreJoined) {
  EXPECT_THAT(
      schedule_of(
          R"(data: {"id":"r","choices":[{"delta":{"tool_calls":[{"index":0,"id":"c","function":{"name":"get_invoice","arguments":"{\"id\""}}]}}]}
data: {"id":"r","choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":":\"a\"}"}}]},"finish_reason":"tool_calls"}]}
data: [DONE]
event: content_block_start
data: {"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"t","name":"get_invoice","input":{}}}
data: {"type":"content_block_delta","index":1,"delta":{"partial_json":"{\"id\":\"b\"}"}}
data: {"type":"content_block_stop","index":1}
{"type":"response.output_item.added","item":{"type":"function_call","call_id":"f","name":"get_invoice","arguments":""}}
{"type":"response.output_item.done","item":{"type":"function_call","call_id":"f","name":"get_invoice","arguments":"{\"id\":\"c\"}"}}
{"type":"response.completed","response":{"output":[{"type":"function_call","call_id":"f","name":"get_invoice","arguments":"{\"id\":\"c\"}"}]}})"),
      ElementsAre("1:a@0", "1:b@0", "1:c@0"));
}

TEST(Recordings, TheSpansOfOneCallAreJoinedInAnyOrder) {
  const auto span = [](int kind, int trace, int start, std::string_view invoice) {
    Json attributes = parse_json(R"([{"key": "jsonrpc.request.id", "value": {"stringValue": "1"}}])");
    if (!invoice.empty()) {
      attributes.push_back(parse_json(fmt::format(
          R"({{"key":"gen_ai.tool.call.arguments","value":{{"kvlistValue":{{"values":[{{"key":"id","value":{{"intValue":"{}"}}}}]}}}}}})",
          invoice)));
    }
    return Json{{"traceId", trace},
                {"spanId", start * 10 + kind},
                {"kind", kind},
                {"attributes", attributes},
                {"name", kind == 1 ? "execute_tool crm.get_invoice" : "tools/call get_invoice"},
                {"startTimeUnixNano", start * 1e9 + kind},
                {"endTimeUnixNano", start * 1e9 + 1e8}};
  };
  // Only the server has the arguments, and the second time it has a trace of its own.
  const Json spans{span(2, 2, 5, "8"), span(2, 1, 1, "7"), span(3, 1, 5, ""), span(1, 1, 5, ""),
                   span(1, 1, 9, "8"), span(3, 1, 1, ""),  span(1, 1, 1, ""), span(1, 3, 9, "")};
  EXPECT_THAT(schedule_of(spans.dump()), ElementsAre("1:7@0", "1:8@4", "1:8@8"));
  EXPECT_THAT(left_out_of(spans.dump()), ElementsAre(HasSubstr("1 call to get_invoice (arguments not recorded)")));
}

TEST(Recordings, AHarHoldsModelCallsMcpCallsAndPlainRequests) {
  const auto entry = [](int second, std::string_view method, std::string_view path, std::string_view body,
                        std::string_view answer = "") {
    return Json{
        {"startedDateTime", fmt::format("2026-03-02T09:15:0{}Z", second)},
        {"time", 1500},
        {"request",
         {{"method", method}, {"url", fmt::format("https://example.com{}", path)}, {"postData", {{"text", body}}}}},
        {"response", {{"content", {{"text", answer}}}}}};
  };
  const std::string ask = Json{{"messages", {user("hi"), user("there")}}}.dump();
  const std::string har =
      Json{{"log",
            {{"entries",
              {entry(0, "POST", "/v1/chat/completions", ask, chat_call("call_1", "a").dump()),
               entry(1, "POST", "/mcp", rpc("a")), entry(2, "GET", "/api/invoices/b%20c?full=1", ""),
               entry(4, "POST", "/invoices/d/sends", R"({"to":5})"), entry(5, "GET", "/hooks/s3cret", ""),
               entry(6, "POST", "/v1/chat/completions", ask, chat_call("call_1", "e").dump())}}}}}
          .dump();
  EXPECT_THAT(calls_in(har), ElementsAre(R"(get_invoice {"id":"a"})", R"(get_invoice {"full":"1","id":"b c"})",
                                         R"(send_invoice {"id":"d","to":5})", R"(get_invoice {"id":"e"})"));
  EXPECT_THAT(schedule_of(har), ElementsAre("1:a@0", "2:b c@1", "1:d@3", "3:e@5"));
  EXPECT_THAT(left_out_of(har), ElementsAre(StartsWith("1 call to GET /hooks/... (unknown tool)")));
}

TEST(Recordings, WhatIsLeftOutIsCountedWithItsFirstPlace) {
  const std::string text = R"({"type":"tool_use","id":"1","name":"bulk_get_invoice","input":{}}
{"type":"function_call","call_id":"2","name":"get_invoice","arguments":"{\"id\": "}
{"cut":[{"a":1},
)" + rpc("a") + R"(
not JSON
  {"type":"tool_use","id":"3","name":"send_invoice"}
{"type":"tool_use","id":"4","name":"bulk_get_invoice","input":{"steps":[{"type":"tool_use","name":"get_invoice","input":{}}]}}
{"type":"tool_use","id":"5","na)";
  EXPECT_THAT(schedule_of(text), ElementsAre("1:a@0"));
  EXPECT_THAT(left_out_of(text),
              ElementsAre("2 calls to bulk_get_invoice (unknown tool), first at f:1:1",
                          "1 call to get_invoice (malformed), first at f:2:1", "3 records (malformed), first at f:3:1",
                          "1 call to send_invoice (arguments not recorded), first at f:6:3"));
}

TEST(Recordings, BadFilesNameTheCause) {
  const auto error_for = [](std::string_view text) { return error_of([&] { read_text_as_recording(text); }); };
  EXPECT_THAT(error_for(""), HasSubstr("holds no tool call"));
  EXPECT_THAT(error_for("\xff\xfe{"), HasSubstr("UTF-16"));
  EXPECT_THAT(error_for("\x1f\x8b"), HasSubstr("compressed"));
  EXPECT_THAT(error_for("[\n" + rpc("a") + ",\n oops]"), HasSubstr("traffic:3:2: this is not valid JSON"));
  EXPECT_THAT(error_for(std::string(100'000, '[')), HasSubstr("too deep"));
}

TEST(Recordings, ADocumentThatIsReadInPiecesLosesNothing) {
  const std::string padding = user(std::string(1 << 20, 'x')).dump();
  std::string messages = user("hi").dump();
  for (int number = 0; number < 6; ++number)
    messages += fmt::format(",{},{}", chat_call("call_1", std::to_string(number)).dump(), padding);
  const std::string request = R"({"messages":[)" + messages + "]}";
  const std::string text = "[" + request + "," + request + "]";
  EXPECT_THAT(schedule_of(text), ElementsAre("1:0@0", "1:1@0", "1:2@0", "1:3@0", "1:4@0", "1:5@0"));
}

TEST(Recordings, ArgumentsKeepTheirValues) {
  const std::string arguments = R"({"a":"{{token}}","b":0.30000000000000004,"c":18446744073709551615,"d":[null,"\n"]})";
  EXPECT_THAT(calls_in(R"({"type":"tool_use","name":"get_invoice","input":)" + arguments + "}"),
              ElementsAre("get_invoice " + arguments));
}

/// Which of the open calls, from 1, a request on their route is tied to; or 0.
Id tie_among(const Texts& open, std::string_view target, std::string_view body = "") {
  ReplayedCalls calls;
  Id intent = 0;
  for (const std::string& arguments : open) calls.began({++intent, "t", argument_values(parse_json(arguments))});
  return calls.find(searchable_text(target, body), {"t"}).intent;
}

TEST(Recordings, RequestsAreTiedByValuesAndNeverByAGuess) {
  EXPECT_EQ(tie_among({R"({"id":"inv-1"})", R"({"id":"inv-12"})"}, "/x/INV-12"), 2);
  EXPECT_EQ(tie_among({R"({"id":1,"n":2})", R"({"id":2,"n":3})"}, "/x/1", R"({"n":2})"), 1);
  EXPECT_EQ(tie_among({R"({"q":"é a"})", R"({"q":"b"})"}, "/x?q=%C3%A9+a"), 1);
  EXPECT_EQ(tie_among({R"({"q":"b"})", R"({"q":"é\""})"}, "/x", R"({"q":"\u00e9\""})"), 2);
  EXPECT_EQ(tie_among({R"({"id":"hashed"})"}, "/x/9f2c"), 1);
  EXPECT_EQ(tie_among({R"({"id":"same"})", R"({"id":"same"})"}, "/x/same"), 0);
  // The 10 may be the stack's default.
  EXPECT_EQ(tie_among({R"({"q":"a"})", R"({"q":"a","limit":10})"}, "/x?q=a&limit=10"), 0);
  EXPECT_EQ(tie_among({R"({"from":"a","to":"b"})", R"({"from":"b","to":"a"})"}, "/x/a/b"), 0);
}

}  // namespace
}  // namespace faultdrill::test
