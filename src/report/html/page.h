// One page that needs no network and runs no script.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace cyclecast::report::html {

/// Text as markup that shows just that text, in an element or a quoted attribute.
std::string escape(std::string_view text);

/// Markup, built up in order. Only string literals become tags: all other text is escaped.
class Markup {
 public:
  template <class... Args>
  Markup& add(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(fmt::runtime(fmt::string_view(format)), safe(args)...);
    return *this;
  }
  Markup& append(const Markup& more) {
    text_ += more.text_;
    return *this;
  }
  Markup& notes(const std::vector<std::string>& notes);

  /// Wraps it in a page, and writes that. Throws Failure.
  void save(const std::string& path, std::string_view title, std::string_view subtitle) const;

 private:
  template <class Value>
  static auto safe(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>)
      return value;
    else
      return escape(value);
  }

  std::string text_;
};

}  // namespace cyclecast::report::html
