#include "driver/model/agent_program.hpp"

#include <fmt/format.h>

#include "common/net/http_client.hpp"
#include "driver/model/conversation.hpp"

namespace faultdrill::model {
namespace {

constexpr Duration kTimeToFinish = 2s;

/// The program's last words are searched by the patterns, since they are all that its user would get.
Reply ending_of(bool went_well, const std::string& how, std::string last_words) {
  return {.outcome = went_well ? Outcome::unseen : Outcome::broken,
          .text = "the program " + how,
          .details = std::move(last_words)};
}

}  // namespace

Turn::~Turn() { conversation_->close(); }

Task<> Turn::finish() {
  conversation_->close();
  if (!conversation_->has_open_call()) {
    co_await wait_for(loop_, program_, loop_.now() + kTimeToFinish);
  } else if (process_) {
    co_await process_->stop();
  }
}

Task<std::unique_ptr<Turn>> AgentProgram::begin_turn(const std::string& tool, const Tokens& tokens) {
  const std::string prompt = fmt::format("Use the tool {} for request {}.", tool, tokens.word);
  auto turn = std::make_unique<Turn>(loop_, endpoint_.begin(tool, tokens.word));
  Conversation& conversation = *turn->conversation_;
  std::shared_ptr<void> clock_held;
  std::shared_ptr<void> place;
  if (options_.runs_for_each_prompt) {
    clock_held = loop_.hold_clock();
    place = co_await wait_to_start(loop_, starts_);
    turn->program_ = run_command(*turn, prompt);
  } else {
    turn->program_ = post(conversation, prompt, tokens);
  }
  co_await conversation.wait_until_asked(loop_.now() + options_.ready_within);
  if (!turn->program_.running()) turn->program_.result();

  if (conversation.was_asked()) {
    offered_.insert(tool);
  } else if (!offered_.contains(tool)) {
    throw StackDown(why_no_call(conversation, tool) + launch_.last_output());
  } else if (!conversation.ending()) {
    conversation.end(Reply{Outcome::no_answer});
  }
  co_return turn;
}

Task<Reply> AgentProgram::call(const Tokens& tokens, Json arguments) {
  return endpoint_.conversation(tokens.word).call(std::move(arguments));
}

Task<> AgentProgram::run_command(Turn& turn, std::string prompt) {
  turn.process_ = launch_.run_for(prompt);
  Process& process = *turn.process_;
  co_await process.wait_for_exit(kForever);
  turn.conversation_->end(ending_of(process.succeeded(), process.describe_exit(), process.log()));
}

Task<> AgentProgram::post(Conversation& conversation, std::string prompt, Tokens tokens) {
  const Url url = launch_.url();
  HttpMessage request{.method = "POST", .target = url.target, .headers = launch_.headers()};
  if (!find_value(request.headers, "Content-Type")) request.headers.push_back({"Content-Type", "application/json"});
  request.body = options_.body.render([&](std::string_view name) {
    return name == "prompt" ? Filling{prompt} : tokens.filling(name).value_or(launch_.fillings()(name));
  });
  HttpClient client(loop_, url.address);
  HttpResult result = co_await client.send(std::move(request));
  const int status = result.response.status;
  const std::string how =
      result.complete() ? fmt::format("answered {}", status) : fmt::format("failed: {}", result.describe_failure());
  conversation.end(ending_of(result.complete() && is_success(status), how, std::move(result.response.body)));
}

std::string AgentProgram::why_no_call(const Conversation& conversation, const std::string& tool) const {
  if (const auto& others = conversation.other_tools()) {
    return printable(fmt::format("the program did not offer the model a tool \"{}\"; {}", tool,
                                 others->empty() ? "it offered none" : suggestion(tool, *others)));
  }
  std::string text = conversation.ending()
                         ? conversation.ending()->text + " without putting its prompt to the model"
                         : "the program did not put its prompt to the model within " + describe(options_.ready_within);
  if (!endpoint_.last_stray().empty()) text += "\n  the model got " + printable(shortened(endpoint_.last_stray(), 200));
  const std::string_view way = options_.runs_for_each_prompt
                                   ? "it gets the prompt as {{prompt}} in stack.command, or else on stdin"
                                   : "it gets the prompt as stack.body, posted to stack.url";
  return fmt::format("{}\n  hint: {}; it must find the model by OPENAI_BASE_URL, ANTHROPIC_BASE_URL or {{{{model}}}}",
                     text, way);
}

}  // namespace faultdrill::model
