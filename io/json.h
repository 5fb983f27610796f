// JSON with limits, and settings that refuse what they do not understand.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace condop::io {

using Json = nlohmann::ordered_json;

// Inside a struct: converts its fields to and from JSON. Absent keys keep their defaults.
#define CONDOP_SETTINGS(Type, ...) NLOHMANN_DEFINE_TYPE_INTRUSIVE_WITH_DEFAULT(Type, __VA_ARGS__)

// Refuses malformed text, more than 32 levels, and objects of more than 10,000 keys.
[[nodiscard]] Json ParseJson(std::string_view text);

// Bytes that are not UTF-8 are replaced. A negative indent gives one line.
[[nodiscard]] std::string DumpJson(const Json& json, int indent = -1);

namespace internal {
void CheckKeysAndTypes(const Json& given, const Json& model, const std::string& path);
void CheckValuesKept(const Json& given, const Json& kept, const std::string& path);
}  // namespace internal

// Refuses, by name, unknown keys, wrong types, unknown choices and numbers that do not fit.
template <class Settings>
[[nodiscard]] Settings ReadSettings(const Json& json) {
  internal::CheckKeysAndTypes(json, Json(Settings{}), "");
  auto settings = json.get<Settings>();
  internal::CheckValuesKept(json, Json(settings), "");
  return settings;
}

}  // namespace condop::io
