#include "common/history/recording_info.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace faultdrill {

Json recording_json(const RecordingInfo& info) {
  Json left_out = Json::array();
  for (const auto& [reason, tool, count, first] : info.left_out) {
    left_out.push_back({{"reason", name_of(reason)},
                        {"tool", tool},
                        {"count", count},
                        {"line", first.line},
                        {"column", first.column}});
  }
  return {{"file", info.file},       {"speed", info.speed},
          {"formats", info.formats}, {"conversations", info.conversations},
          {"calls", info.calls},     {"repeats", info.repeats},
          {"left_out", left_out}};
}

RecordingInfo read_recording_info(const Node& node) {
  const Json json = node.to_json();
  RecordingInfo info;
  try {
    json.at("file").get_to(info.file);
    json.at("speed").get_to(info.speed);
    json.at("formats").get_to(info.formats);
    json.at("conversations").get_to(info.conversations);
    json.at("calls").get_to(info.calls);
    json.at("repeats").get_to(info.repeats);
    for (const Json& entry : json.at("left_out")) {
      LeftOut& left_out = info.left_out.emplace_back();
      left_out.reason = enum_named<Omission>(json_text(entry.at("reason"))).value_or(Omission::malformed);
      entry.at("tool").get_to(left_out.tool);
      entry.at("count").get_to(left_out.count);
      entry.at("line").get_to(left_out.first.line);
      entry.at("column").get_to(left_out.first.column);
    }
  } catch (const Json::exception&) {
    node.fail("this account of a recording is incomplete");
  }
  return info;
}

std::string describe(const LeftOut& left_out, std::string_view file) {
  const auto& [reason, tool, count, first] = left_out;
  const std::string what =
      tool.empty() ? counted(count, "record") : fmt::format("{} to {}", counted(count, "call"), tool);
  return fmt::format("{} ({}), first at {}:{}:{}", what, name_of(reason), file, first.line, first.column);
}

}  // namespace faultdrill
