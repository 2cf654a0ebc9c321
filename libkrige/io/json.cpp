#include "libkrige/io/json.hpp"

#include <nlohmann/json.hpp>

#include "libkrige/core/error.hpp"

namespace krige {

struct Json::Value {
  nlohmann::ordered_json json;
};

namespace {

void expect_json(bool holds, std::string_view wanted) {
  if (!holds) throw Error("the project is damaged: a stored record lacks {}. Restore it from a copy", wanted);
}

}  // namespace

Json::Json() : value_(std::make_unique<Value>()) {}
Json::Json(bool value) : Json() { value_->json = value; }
Json::Json(double value) : Json() { value_->json = value; }
Json::Json(std::int64_t value) : Json() { value_->json = value; }
Json::Json(std::string_view value) : Json() { value_->json = value; }
Json::Json(const Json& other) : value_(std::make_unique<Value>(*other.value_)) {}
Json::~Json() = default;

Json& Json::operator=(Json other) {
  value_.swap(other.value_);
  return *this;
}

Json Json::object(std::initializer_list<std::pair<std::string_view, Json>> members) {
  Json result;
  result.value_->json = nlohmann::ordered_json::object();
  for (const auto& [key, value] : members) result.set(key, value);
  return result;
}

Json Json::array() {
  Json result;
  result.value_->json = nlohmann::ordered_json::array();
  return result;
}

Json Json::parse(std::string_view text) {
  const auto limit_depth = [](int depth, auto /*event*/, auto& /*value*/) {
    expect_json(depth < 200, "an end");
    return true;
  };
  Json result;
  result.value_->json = nlohmann::ordered_json::parse(text, limit_depth, false);
  expect_json(!result.value_->json.is_discarded(), "valid JSON");
  return result;
}

Json& Json::set(std::string_view key, const Json& value) {
  value_->json[std::string(key)] = value.value_->json;
  return *this;
}

Json& Json::push(const Json& value) {
  value_->json.push_back(value.value_->json);
  return *this;
}

Json Json::operator[](std::string_view key) const {
  Json result;
  const auto found = value_->json.find(std::string(key));
  if (found != value_->json.end()) result.value_->json = *found;
  return result;
}

bool Json::is_null() const { return value_->json.is_null(); }

bool Json::boolean() const {
  expect_json(value_->json.is_boolean(), "a true or false");
  return value_->json.get<bool>();
}

double Json::number() const {
  expect_json(value_->json.is_number(), "a number");
  return value_->json.get<double>();
}

std::string Json::text() const {
  expect_json(value_->json.is_string(), "a text");
  return value_->json.get<std::string>();
}

std::vector<Json> Json::items() const {
  expect_json(value_->json.is_array(), "a list");
  std::vector<Json> all(value_->json.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i].value_->json = value_->json[i];
  return all;
}

std::vector<double> Json::numbers() const {
  std::vector<double> all;
  for (const Json& item : items()) all.push_back(item.number());
  return all;
}

std::vector<std::string> Json::texts() const {
  std::vector<std::string> all;
  for (const Json& item : items()) all.push_back(item.text());
  return all;
}

std::string Json::dump(int indent) const {
  return value_->json.dump(indent, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace krige
