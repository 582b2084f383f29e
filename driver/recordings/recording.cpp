#include "driver/recordings/recording.hpp"

#include <fmt/format.h>

#include "common/base/error.hpp"
#include "driver/recordings/json_stream.hpp"
#include "driver/recordings/reader.hpp"

namespace faultdrill {

ToolOptions Recording::load(const Call& call) const {
  const std::string text = spool.read(call.arguments);
  const std::vector<std::string_view> lines = split(text, '\n');
  ToolOptions tool = *call.tool;
  RecordedCall& recorded = tool.recorded.emplace();
  recorded.number = number_of(call);
  recorded.conversation = call.conversation;
  recorded.arguments = lines.front();
  if (lines.size() > 1) recorded.request = lines.back();
  return tool;
}

Recording read_recording(const std::filesystem::path& path, const std::vector<ToolOptions>& tools, double speed,
                         const std::function<bool()>& is_interrupted) {
  recordings::Reader reader(tools);
  recordings::stream_json(
      path,
      [&](const recordings::Piece& piece) {
        if (is_interrupted()) throw Error("interrupted");
        reader.read(piece);
      },
      [&](Place place) { reader.calls.leave_out(Omission::malformed, "", place); });
  Recording recording = reader.finish(speed);
  RecordingInfo& info = recording.info;
  info.file = path;
  if (recording.calls.empty() && std::ranges::all_of(info.left_out, &std::string::empty, &LeftOut::tool)) {
    const std::string unread = info.left_out.empty() ? "" : "; it has " + describe(info.left_out.front(), info.file);
    throw Error(fmt::format("{} holds no tool call{}\n  hint: replay reads JSON or JSON Lines in these formats: {}",
                            printable(info.file), printable(unread), recordings::format_names()));
  }
  return recording;
}

}  // namespace faultdrill
