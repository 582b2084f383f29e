#include "scenarios/backend_section.hpp"

#include "common/base/error.hpp"

namespace faultdrill {
namespace {

std::string read_with_environment(const Node& node) {
  const Template text = Template::text(node);
  text.allow_only({"env.*"});
  return text.render([](std::string_view name) { return environment_filling(name).value_or(Filling()); });
}

Address read_listen(const Node& node) {
  const auto address = parse_address(read_with_environment(node));
  if (!address) node.fail("this is not an address", "write a host and a port, as in 127.0.0.1:9000");
  return *address;
}

Url read_upstream_fields(const Fields& fields, const std::filesystem::path& folder) {
  const std::string text = read_with_environment(fields.require("upstream"));
  const Node* ca = fields.find("ca");
  const std::string ca_file = ca ? (folder / read_with_environment(*ca)).string() : "";
  try {
    return read_upstream(text, ca_file);
  } catch (const Error& error) {
    (ca && parse_url(text) ? *ca : fields.require("upstream")).fail(error.what());
  }
}

void add_backend(BackendOptions& options, const std::string& name, const Node& node,
                 const std::filesystem::path& folder) {
  const Fields fields(node, kBackendFields);
  Address address;
  fields.read("listen", address, read_listen);
  fields.read("tls", address.tls, read_flag);
  options.backends.push_back({name, address});
  if (fields.find("upstream") || fields.find("ca")) options.upstreams[name] = read_upstream_fields(fields, folder);
}

}  // namespace

const FieldTable kBackendFields{
    "a backend",
    {
        {"listen", kScalar, "A fixed address, as in 127.0.0.1:9000. Default: a free loopback port."},
        {"tls", kScalar, "true serves HTTPS, with a certificate that is made for the run and that the stack trusts."},
        {"upstream", kScalar, "The URL of a real service to pass requests on to. It gets the writes that commit."},
        {"ca", kScalar, "For an https upstream: a PEM file of certificates to trust beside the system's."},
    }};

BackendOptions read_backends(const Fields& file, const std::filesystem::path& folder) {
  const Node* only = file.find("backend");
  const Node* named = file.find("backends");
  if (only && named) only->key_where.fail("there is both a backend and backends", "keep one of them");
  BackendOptions options;
  options.backends.clear();
  for (const Node& node : file.items("backends")) {
    if (named->is_list()) {
      add_backend(options, read_text(node), Node(), folder);
    } else {
      add_backend(options, node.key, node, folder);
    }
  }
  if (options.backends.empty()) add_backend(options, "", only ? *only : Node(), folder);
  return options;
}

std::vector<std::string> placeholders_for(const std::vector<BackendOptions::Listen>& backends) {
  std::vector<std::string> names{"backend", "backend.port", "port", "dir", "ca", "env.*"};
  for (const auto& backend : backends) {
    if (!backend.name.empty())
      names.insert(names.end(), {"backends." + backend.name, "backends." + backend.name + ".port"});
  }
  return names;
}

}  // namespace faultdrill
