#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace krige {

/// A JSON value. It stands in front of nlohmann::json, whose header costs seconds for each file that
/// includes it. Keys keep their order, and numbers that are not finite are written as null.
class Json {
 public:
  Json();
  Json(bool value);
  Json(double value);
  Json(std::int64_t value);
  Json(std::string_view value);
  Json(const char* value) : Json(std::string_view(value)) {}
  Json(const std::string& value) : Json(std::string_view(value)) {}
  template <std::integral T>
  Json(T value) : Json(static_cast<std::int64_t>(value)) {}
  template <typename T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
  template <typename T>
  Json(const std::vector<T>& values) : Json(array()) {
    for (const T& value : values) push(value);
  }
  Json(const Json& other);
  Json& operator=(Json other);
  ~Json();

  static Json object(std::initializer_list<std::pair<std::string_view, Json>> members = {});
  static Json array();
  static Json parse(std::string_view text);

  Json& set(std::string_view key, const Json& value);
  Json& push(const Json& value);

  /// Null if the key is absent. The other readers throw Error on a value of another type.
  Json operator[](std::string_view key) const;
  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::vector<Json> items() const;
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] std::vector<std::string> texts() const;

  [[nodiscard]] std::string dump(int indent = -1) const;

 private:
  struct Value;
  std::unique_ptr<Value> value_;
};

}  // namespace krige
