#pragma once

#include <span>

#include "gateway/importers/xml.hpp"
#include "gateway/layer.hpp"

namespace faultdrill::gateway {

/// A file as its user has it.
struct PolicyFile {
  std::filesystem::path path;
  /// The map that named it, with what the file itself cannot say. Null if it was named alone.
  Node options;
  /// One of these two holds the content.
  Node root;
  std::vector<XmlElement> xml;

  [[nodiscard]] const Node* option(std::string_view name) const;
};

/// What the policies are read for.
struct Surroundings {
  /// Where paths start.
  std::filesystem::path folder;
  std::vector<Tool> tools;
  /// The backends' names. If the user has named none, a policy that needs several puts its own here.
  std::vector<std::string> backends;
  /// Every file that has been asked for.
  std::vector<std::filesystem::path> files;

  /// Reads XML, JSON (with comments and trailing commas) or YAML, in UTF-8 or UTF-16.
  PolicyFile load(const std::filesystem::path& path);
};

/// How one kind of file becomes layers.
struct Importer {
  std::string_view product;
  bool (*recognises)(const PolicyFile& file);
  std::vector<Layer> (*translate)(std::span<const PolicyFile> files, Surroundings& around);
  /// The keys that may stand beside `file`.
  std::vector<std::string> options;
  /// Whether a file belongs to the same layer as those listed just before it. Null for never.
  bool (*joins)(std::span<const PolicyFile> before, const PolicyFile& file) = nullptr;
};

extern const Importer kApiManagement;
extern const Importer kAwsApiGateway;
extern const Importer kDotnetHandler;
extern const Importer kLogicApps;
extern const Importer kMcpGateway;

/// Stands in place of a file for the .NET handler's defaults.
inline constexpr std::string_view kDotnetDefaults = "dotnet-standard";

}  // namespace faultdrill::gateway
