#include "driver/launch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <map>

#include "common/net/authority.hpp"
#include "driver/timeskip/stack_clock.hpp"

namespace faultdrill {
namespace {

constexpr Duration kLongestCommand = 5min;

void keep_last_of_each_name(Pairs& variables) {
  std::map<std::string, std::string> values;
  for (const auto& [name, value] : variables) values[name] = value;
  variables.clear();
  for (const auto& [name, value] : values) variables.push_back({name, value});
}

/// What any program needs. The rest could hold the address or the keys of a real service.
bool is_inherited(std::string_view name) {
  constexpr auto kNames =
      name_list("PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LANGUAGE", "TZ", "TMPDIR", "LD_LIBRARY_PATH",
                "JAVA_HOME", "DOTNET_ROOT", "VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_ROOT", "PYENV_VERSION");
  return name.starts_with("LC_") || std::ranges::count(kNames, name) > 0;
}

Pairs inherited_environment() {
  Pairs variables;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('='));
    if (is_inherited(name)) variables.push_back({std::string(name), std::string(text.substr(text.find('=') + 1))});
  }
  return variables;
}

}  // namespace

Launch::Launch(Loop& loop, const StackOptions& options, std::vector<BackendAddress> backends, Secrets& secrets,
               StackClock* clock, Address model)
    : loop_(loop),
      options_(options),
      backends_(std::move(backends)),
      secrets_(secrets),
      clock_(clock),
      model_(std::move(model)) {
  for (const auto& [name, text] : options.files) write_file(folder_.path() / name, text.render(fillings()));
  if (!options.command || options.runs_for_each_prompt) return;
  Process::Options start = process_options(*options.command);
  start.talks_on_stdout = options.protocol == Protocol::mcp_stdio;
  process_.emplace(loop, std::move(start));
}

Filling Launch::filling(std::string_view name) const {
  if (name == "port") return {std::to_string(port())};
  if (name == "model") return {model_.url()};
  if (name == "ca") return {own_ca_file()};
  if (name == "dir") return {folder_.path().string()};
  if (const auto variable = environment_filling(name)) {
    if (is_secret_name(name)) secrets_.add(variable->text);
    return *variable;
  }
  for (const auto& [backend, address] : backends_) {
    const std::string prefix = name.starts_with("backends.") ? "backends." + backend : "backend";
    if (name == prefix) return {address.url()};
    if (name == prefix + ".port") return {std::to_string(address.port)};
  }
  return {};
}

Fillings Launch::fillings() const {
  return [this](std::string_view name) { return filling(name); };
}

Url Launch::url() const {
  const std::string text = options_.url.render(fillings());
  auto url = parse_url(text);
  if (!url) throw Error("stack.url is not an http:// or https:// URL: " + printable(secrets_.excerpt(text, 200)));
  if (!options_.ca.empty()) url->address.ca_file = options_.folder / options_.ca.render(fillings());
  return *url;
}

Pairs Launch::headers() const {
  Pairs headers;
  for (const auto& [name, value] : options_.headers) {
    headers.push_back({name, value.render(fillings())});
    if (is_secret_name(name)) secrets_.add(headers.back().value);
  }
  return headers;
}

Process::Options Launch::process_options(const Command& command) const {
  Pairs environment = inherited_environment();
  if (std::ranges::any_of(backends_, [](const BackendAddress& backend) { return backend.address.tls; }))
    std::ranges::move(trust_variables(), std::back_inserter(environment));
  for (const auto& variable : options_.env) {
    environment.push_back({variable.name, variable.value.render(fillings())});
    // AUTH_URL and TOKEN_ENDPOINT name the backend, which evidence must be able to show.
    const std::string& value = environment.back().value;
    if (is_secret_name(variable.name) && !value.starts_with("http") && !value.starts_with('/')) secrets_.add(value);
  }
  keep_last_of_each_name(environment);
  if (clock_) clock_->add_to(environment);
  return {command.render(fillings()), environment, options_.folder, folder_.path()};
}

std::vector<Process*> Launch::living() {
  std::vector<Process*> all;
  if (process_) all.push_back(&*process_);
  for (Process& command : commands_) all.push_back(&command);
  for (const auto& run : runs_) all.push_back(run.get());
  std::erase_if(all, [](const Process* process) { return process->all_gone(); });
  return all;
}

Task<> Launch::wait_for_port() {
  const Address address = url().address;
  // A stack that is already running is either there or not, once any reset has had its time.
  const Duration patience =
      options_.command || options_.reset ? options_.ready_within : std::min<Duration>(options_.ready_within, 2s);
  for (const Time deadline = loop_.now() + patience; loop_.now() < deadline;) {
    Task<Stream> connecting = Stream::connect(loop_, address);
    co_await wait_for(loop_, connecting, deadline);
    if (!connecting.running() && connecting.result().state() != Stream::State::refused) co_return;
    co_await require_alive();
    co_await sleep_for(loop_, 10ms);
  }
  const std::string_view hint = options_.command ? "give the stack {{port}} to listen on, or raise stack.ready_within"
                                                 : "start the stack first, or give stack.command";
  throw StackDown(fmt::format("nothing listened on {} within {}\n  hint: {}{}", printable(address.authority()),
                              describe(patience), hint, last_output()));
}

bool Launch::has_died() const {
  return process_ && process_->exited() && (!process_->succeeded() || process_->all_gone());
}

Task<> Launch::require_alive(Duration patience) {
  if (!process_ || (patience == 0s && !has_died())) co_return;
  co_await process_->wait_for_exit(loop_.now() + patience);
  if (has_died()) throw StackDown("the stack " + process_->describe_exit() + last_output());
}

std::string Launch::last_output() const {
  if (!runs_.empty()) return last_output(*runs_.back());
  return process_ ? last_output(*process_) : "";
}

std::string Launch::last_output(const Process& process) const {
  constexpr size_t kMostLines = 20;
  const std::vector<std::string_view> lines = split(trim(process.log()), '\n');
  if (lines.back().empty()) return "";
  std::string text = "\n  its last output:";
  for (size_t line = lines.size() - std::min(lines.size(), kMostLines); line < lines.size(); ++line) {
    std::string shown = secrets_.excerpt(lines[line], 300);
    std::erase(shown, '\r');
    replace_all(shown, "\t", "    ");
    text += "\n    " + printable(shown);
  }
  return text;
}

Task<> Launch::run(const Command& command, std::string_view title) {
  const auto clock_held = clock_ ? clock_->hold(Hold::command) : loop_.hold_clock();
  // Kept, because a reset command may start the stack in the background.
  Process& process = commands_.emplace_back(loop_, process_options(command));
  process.input().reset();
  co_await process.wait_for_exit(loop_.now() + kLongestCommand);
  if (!process.exited()) {
    throw Error(fmt::format("{} did not end within {}{}", title, describe(kLongestCommand), last_output(process)));
  }
  if (!process.succeeded()) throw Error(fmt::format("{} {}{}", title, process.describe_exit(), last_output(process)));
}

std::shared_ptr<Process> Launch::run_for(const std::string& prompt) {
  // The latest are left to linger, so that retries which outlive their turn still show.
  constexpr size_t kLingering = 2;
  const auto older = runs_.end() - static_cast<ptrdiff_t>(std::min(runs_.size(), kLingering));
  runs_.erase(std::remove_if(runs_.begin(), older, [](const auto& run) { return run.use_count() == 1; }), older);

  Process::Options start = process_options(*options_.command);
  start.arguments = options_.command->render(
      [&](std::string_view name) { return name == "prompt" ? Filling{prompt} : filling(name); });
  const auto& run = runs_.emplace_back(std::make_shared<Process>(loop_, std::move(start)));
  if (!options_.command->uses("prompt")) run->input().write(prompt + "\n");
  run->input().reset();
  return run;
}

Task<> Launch::stop() {
  for (const auto& run : runs_) co_await run->stop();
  if (process_) co_await process_->stop();
}

}  // namespace faultdrill
