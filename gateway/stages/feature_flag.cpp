#include "gateway/stages/feature_flag.hpp"

#include <filesystem>

namespace faultdrill::gateway {
namespace {

struct FeatureFlag {
  Loop& loop;
  std::filesystem::path off_file;
  Duration refresh;
  Time known_until{};
  bool is_off = false;

  Task<Result> run(Job& job, const Next& next) {
    if (loop.now() >= known_until) {
      std::error_code unreadable;
      is_off = std::filesystem::exists(off_file, unreadable);
      known_until = loop.now() + refresh;
    }
    if (is_off) co_return Result{.kind = Result::Kind::disabled, .wait = refresh};
    co_return co_await next(job);
  }
};

}  // namespace

const FieldTable kFeatureFlagFields{
    "feature_flag",
    {
        {"off_file", kScalar, "The tools are off while this file exists, as in \"{{dir}}/off\"."},
        {"refresh", kScalar, "How long the flag is cached. Default: 30s."},
    }};

FeatureFlagOptions read_feature_flag(const Node& node) {
  const Fields fields(node, kFeatureFlagFields);
  FeatureFlagOptions options{Template::text(fields.require("off_file"))};
  options.off_file.allow_only({"dir", "env.*"});
  fields.read("refresh", options.refresh, read_duration);
  return options;
}

Next with_feature_flag(Next next, const Context& context, const FeatureFlagOptions& options) {
  return wrap<FeatureFlag>(std::move(next), context.loop, context.folder / options.off_file.render(context.fillings),
                           options.refresh);
}

}  // namespace faultdrill::gateway
