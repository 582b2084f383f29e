#include "driver/recordings/piece_builder.hpp"

namespace faultdrill::recordings {
namespace {

// These count memory, in which each value costs about kValueBytes beside its text.
constexpr size_t kValueBytes = 100;
constexpr size_t kPieceBytes = 4 << 20;
constexpr size_t kMostBytes = 64 << 20;
/// An object with more members than this is a collection, not a record.
constexpr size_t kMostFields = 200;
constexpr size_t kLongestLabel = 200;

/// It stays the same when the value is moved.
const void* address_of(const Json& value) {
  if (value.is_object()) return value.get_ptr<const Json::object_t*>();
  return value.get_ptr<const Json::array_t*>();
}

bool holds_arguments(std::string_view key, Json::value_t kind) {
  return key == "arguments" || key == "params" || key == "attributes" ||
         (key == "input" && kind == Json::value_t::object);
}

void put(Json& container, const std::string& key, Json value) {
  (container.is_array() ? container.emplace_back() : container[key]) = std::move(value);
}

/// What the next piece repeats of an envelope: its ids and times.
Json labels_of(const Json& container) {
  Json labels(container.type());
  if (container.is_array() || container.size() > kMostFields) return labels;
  for (const auto& [key, value] : container.items()) {
    if (value.is_number() || (value.is_string() && value.get_ref<const std::string&>().size() <= kLongestLabel))
      labels[key] = value;
  }
  return labels;
}

}  // namespace

std::optional<Place> Piece::place_of(const Json& part) const {
  const auto found = places.find(address_of(part));
  return found == places.end() ? std::nullopt : std::optional(found->second);
}

void PieceBuilder::begin_document(std::string prefix) {
  piece_.prefix = std::move(prefix);
  piece_.places.clear();
  open_.clear();
  text_.clear();
  bytes_ = 0;
  was_split_ = false;
}

void PieceBuilder::open(Json::value_t kind, Place place) {
  const bool sealed = !open_.empty() && (open_.back().sealed || holds_arguments(open_.back().key, kind));
  open_.push_back({Json(kind), place, sealed});
}

void PieceBuilder::close() {
  Open closed = std::move(open_.back());
  open_.pop_back();
  bytes_ -= closed.bytes;
  piece_.places[address_of(closed.value)] = closed.place;
  if (open_.empty()) return hand_on(std::move(closed.value));
  add(std::move(closed.value), closed.bytes + kValueBytes);
}

void PieceBuilder::add_text(std::string_view part) {
  if (text_.size() <= kLongestText) text_ += part;
}

void PieceBuilder::end_key() {
  open_.back().key = text_;
  text_.clear();
}

void PieceBuilder::end_string() {
  const bool fits = text_.size() <= kLongestText;
  add(fits ? Json(text_) : Json(Json::value_t::discarded), fits ? text_.size() : 0);
  text_.clear();
}

void PieceBuilder::add(Json value, size_t bytes) {
  Open& parent = open_.back();
  put(parent.value, parent.key, std::move(value));
  bytes += kValueBytes + parent.key.size();
  parent.bytes += bytes;
  bytes_ += bytes;
  if (parent.bytes > kPieceBytes && !parent.sealed && (parent.value.is_array() || parent.value.size() > kMostFields))
    split();
}

bool PieceBuilder::is_overfull() const { return bytes_ > kMostBytes; }

void PieceBuilder::split() {
  Json inner;
  for (auto open = open_.rbegin(); open != open_.rend(); ++open) {
    Json whole = std::exchange(open->value, labels_of(open->value));
    piece_.places[address_of(whole)] = open->place;
    if (!inner.is_null()) put(whole, open->key, std::move(inner));
    inner = std::move(whole);
    open->bytes = 0;
  }
  bytes_ = 0;
  was_split_ = true;
  hand_on(std::move(inner));
}

void PieceBuilder::hand_on(Json value) {
  piece_.value = std::move(value);
  on_piece_(piece_);
  piece_.value = nullptr;
  // Not clear(), whose cost would stay that of the largest piece.
  piece_.places = decltype(piece_.places)();
}

}  // namespace faultdrill::recordings
