#include "io/json.h"

#include <fmt/ranges.h>

#include <vector>

#include "base/error.h"

namespace condop::io {
namespace {

constexpr int kMaxDepth = 32;
// Ordered objects find keys by a scan, so their size must be bounded.
constexpr int kMaxKeys = 10000;

std::string Child(const std::string& path, const std::string& key) {
  return path.empty() ? key : path + "." + key;
}

}  // namespace

Json ParseJson(std::string_view text) {
  std::vector<int> keys(kMaxDepth + 2);
  const auto limit = [&](int depth, Json::parse_event_t event, const Json&) {
    Require(depth <= kMaxDepth, "JSON is nested more than {} levels deep", kMaxDepth);
    if (event == Json::parse_event_t::object_start) keys[depth + 1] = 0;
    if (event == Json::parse_event_t::key) {
      Require(++keys[depth] <= kMaxKeys, "a JSON object has more than {} keys", kMaxKeys);
    }
    return true;
  };
  try {
    return Json::parse(text, limit, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    Refuse("not valid JSON: {:.200}", message.substr(message.find(' ') + 1));
  }
}

std::string DumpJson(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

namespace internal {

void CheckKeysAndTypes(const Json& given, const Json& model, const std::string& path) {
  if (model.is_null()) return;  // A field that holds any JSON.
  Require(std::string_view(given.type_name()) == model.type_name(), "{} must be of type {}, not {}",
          path.empty() ? "the top level" : path, model.type_name(), given.type_name());
  if (given.is_array() && !model.empty()) {
    for (const Json& item : given) CheckKeysAndTypes(item, model.front(), path + "[]");
  }
  if (!given.is_object()) return;
  for (const auto& [key, value] : given.items()) {
    if (!model.contains(key)) {
      std::vector<std::string> known;
      for (const auto& item : model.items()) known.push_back(item.key());
      Refuse("unknown key \"{}\"; the keys here are {}", Child(path, key), fmt::join(known, ", "));
    }
    CheckKeysAndTypes(value, model[key], Child(path, key));
  }
}

void CheckValuesKept(const Json& given, const Json& kept, const std::string& path) {
  if (given.is_object()) {
    for (const auto& [key, value] : given.items()) {
      CheckValuesKept(value, kept[key], Child(path, key));
    }
  } else if (given.is_array() && given.size() == kept.size()) {
    for (std::size_t i = 0; i < given.size(); ++i) CheckValuesKept(given[i], kept[i], path + "[]");
  } else {
    const bool same = given.is_number() ? given.get<double>() == kept.get<double>() : given == kept;
    Require(same, "{} cannot be {:.80}", path, DumpJson(given));
  }
}

}  // namespace internal
}  // namespace condop::io
