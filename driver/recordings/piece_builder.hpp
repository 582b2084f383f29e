#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <unordered_map>

#include "common/base/json.hpp"
#include "common/history/recording_info.hpp"

namespace faultdrill::recordings {

/// A longer string is kept as a discarded value.
inline constexpr size_t kLongestText = 8 << 20;

/// A JSON document, or one of a series that stands for a large one: each has the shape of the whole, and the next
/// stretch of its long list.
struct Piece {
  Json value;
  /// What stood before the document on its line.
  std::string prefix;
  std::unordered_map<const void*, Place> places;

  /// Where an object or a list of this piece begins.
  [[nodiscard]] std::optional<Place> place_of(const Json& part) const;
};

/// Builds pieces from a parser's events, and so holds only a few megabytes of any document.
class PieceBuilder {
 public:
  explicit PieceBuilder(std::function<void(const Piece&)> on_piece) : on_piece_(std::move(on_piece)) {}

  void begin_document(std::string prefix);
  void open(Json::value_t kind, Place place);
  void close();
  /// Keys and strings come in parts, which end_key() or end_string() then takes.
  void add_text(std::string_view part);
  void end_key();
  void end_string();
  void add_scalar(Json value) { add(std::move(value), 0); }

  /// Whether some of this document has been handed on.
  [[nodiscard]] bool was_split() const { return was_split_; }
  /// Whether it holds too much that cannot be split.
  [[nodiscard]] bool is_overfull() const;

 private:
  struct Open {
    Json value;
    Place place;
    /// Inside a call's arguments, which must stay whole.
    bool sealed = false;
    std::string key;
    size_t bytes = 0;
  };

  void add(Json value, size_t bytes);
  void split();
  void hand_on(Json value);

  std::function<void(const Piece&)> on_piece_;
  Piece piece_;
  std::vector<Open> open_;
  std::string text_;
  size_t bytes_ = 0;
  bool was_split_ = false;
};

}  // namespace faultdrill::recordings
