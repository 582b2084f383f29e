#include "common/history/run_info.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/base/version.hpp"

namespace faultdrill {
namespace {

constexpr std::string_view kFormat = "faultdrill-history";

const Node& member(const Node& map, std::string_view name) {
  if (const Node* value = map.find(name)) return *value;
  map.fail(fmt::format("the history's first line lacks \"{}\"", name));
}

// Commands are not judged, and may hold secrets.
Json without_commands(Json promises) {
  if (promises.contains("kill_switch") && promises["kill_switch"].is_object()) {
    promises["kill_switch"].erase("disable");
    promises["kill_switch"].erase("enable");
  }
  return promises;
}

uint64_t read_seed(const Node& node) {
  if (const auto seed = parse_number<uint64_t>(node.text)) return *seed;
  node.fail("the seed is not a whole number");
}

ToolInfo read_tool_info(const Node& node) {
  return {.name = read_text(member(node, "name")),
          .effect = read_enum<Effect>(member(node, "effect")),
          .route = read_text(member(node, "route")),
          .idempotency = read_text(member(node, "idempotency")),
          .promises = read_promises(member(node, "promises")),
          .written_promises = member(node, "promises")};
}

Json part_json(const RunPart& part) {
  if (part.plan.empty()) return nullptr;
  return {{"plan", part.plan},          {"job", part.job},    {"jobs", part.jobs}, {"shard", part.shard.index},
          {"shards", part.shard.count}, {"round", part.round}};
}

RunPart read_part(const Node& node) {
  RunPart part{.plan = read_text(member(node, "plan")),
               .jobs = read_count(member(node, "jobs")),
               .shard = {.count = read_count(member(node, "shards"))},
               .round = read_count(member(node, "round"))};
  part.job = read_integer(member(node, "job"), 1, part.jobs);
  part.shard.index = read_integer(member(node, "shard"), 1, part.shard.count);
  return part;
}

}  // namespace

std::string to_json_line(const RunInfo& info) {
  Json tools = Json::array();
  for (const ToolInfo& tool : info.tools) {
    tools.push_back({{"name", tool.name},
                     {"effect", name_of(tool.effect)},
                     {"route", tool.route},
                     {"idempotency", tool.idempotency},
                     {"promises", without_commands(tool.written_promises.to_json())}});
  }
  std::vector<std::string_view> figures;
  for (const Figures kind : info.figures) figures.push_back(name_of(kind));
  Json known = Json::array();
  for (const auto& [check, tool, reason] : info.known)
    known.push_back({{"check", check}, {"tool", tool}, {"reason", reason}});
  return dump_json({{"format", kFormat},
                    {"version", kHistoryVersion},
                    {"written_by", kVersion},
                    {"scenario", info.scenario},
                    {"scenario_file", info.scenario_file},
                    {"tool", info.tool},
                    {"stack_file", info.stack_file},
                    {"allow_writes", info.allow_writes},
                    {"seed", info.seed},
                    {"started", info.started},
                    {"protocol", name_of(info.protocol)},
                    {"backends", info.backends},
                    {"tools", tools},
                    {"checks", info.checks},
                    {"figures", figures},
                    {"known", known},
                    {"model", info.model.empty() ? Json() : model_json(info.model)},
                    {"recording", info.recording ? recording_json(*info.recording) : Json()},
                    {"part", part_json(info.part)}}) +
         "\n";
}

RunInfo read_run_info(const Node& line) {
  if (const Node* format = line.find("format"); !format || format->text != kFormat) {
    line.fail("this is not a faultdrill history", "histories are the .jsonl files that --out DIR writes");
  }
  if (const Node& version = member(line, "version"); read_count(version) > kHistoryVersion) {
    version.fail(fmt::format("this history has format version {}", version.text), "upgrade faultdrill to read it");
  }
  RunInfo info;
  info.scenario = read_text(member(line, "scenario"));
  info.scenario_file = read_text(member(line, "scenario_file"));
  info.tool = read_text(member(line, "tool"));
  info.stack_file = read_text(member(line, "stack_file"));
  info.allow_writes = read_flag(member(line, "allow_writes"));
  info.seed = read_seed(member(line, "seed"));
  info.started = read_text(member(line, "started"));
  info.protocol = read_enum<Protocol>(member(line, "protocol"));
  info.backends = read_texts(member(line, "backends"));
  info.checks = read_texts(member(line, "checks"));
  info.figures = read_enums<Figures>(member(line, "figures"));
  for (const Node& tool : member(line, "tools").items) info.tools.push_back(read_tool_info(tool));
  if (const Node* known = line.find("known"))
    std::ranges::transform(known->items, std::back_inserter(info.known), read_known_failure);
  if (const Node* part = line.find("part"); part && !part->is_null()) info.part = read_part(*part);
  if (const Node* model = line.find("model")) info.model = read_model(*model);
  if (const Node* recording = line.find("recording"); recording && !recording->is_null())
    info.recording = read_recording_info(*recording);
  return info;
}

}  // namespace faultdrill
