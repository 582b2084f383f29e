#include "driver/recordings/reader.hpp"

namespace faultdrill::recordings {

bool read_json_rpc(const Json& object, const Scope& scope, Reader& reader) {
  const Json& params = json_at(object, "params");
  // A log's envelope may name the method too, around the message itself.
  if (json_at(object, "method") != "tools/call" || (params.is_null() && !object.contains("jsonrpc")))
    return json_at(object, "jsonrpc").is_string();
  // A tool that takes no arguments is called without any.
  const Json& arguments = json_at(params, "arguments");
  reader.calls.add(json_text(json_at(params, "name")), read_arguments(arguments.is_null() ? Json::object() : arguments),
                   scope);
  return true;
}

}  // namespace faultdrill::recordings
