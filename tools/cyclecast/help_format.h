// The layout of --help. CLI11's own lists every range and conflict, which buries the descriptions.
// A value that is out of range, or two options that conflict, still get a message that says so.
#pragma once

#include <CLI/CLI.hpp>

#include <sstream>
#include <string>

namespace cyclecast::tools {

class HelpFormat : public CLI::Formatter {
 public:
  /// Such as " FILE", " N=5" or " {true,all}". The shell's completion reads the lists of choices.
  std::string make_option_opts(const CLI::Option* option) const override {
    if (option->get_type_size() == 0) return "";
    std::string text = option->get_positional() ? "" : " " + value_name(option->get_type_name());
    if (!option->get_default_str().empty()) text += "=" + option->get_default_str();
    if (option->get_expected_max() > 1) text += " ...";
    return option->get_required() ? text + " (required)" : text;
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    std::string text = option->get_description();
    for (const CLI::Option* other : option->get_needs())
      text += " (needs " + other->get_name() + ")";
    return wrapped(text, line_width - get_column_width());
  }

 private:
  static constexpr std::size_t line_width = 100;

  /// CLI11 appends each check to the type's name, as in "UINT:INT in [1 - 256]".
  static std::string value_name(const std::string& type) {
    const std::size_t choices = type.find('{');
    if (choices != std::string::npos) return type.substr(choices, type.find('}') + 1 - choices);
    const std::string name = type.substr(0, type.find(':'));
    return name == "INT" || name == "UINT" ? "N" : name == "FLOAT" ? "NUMBER" : name;
  }

  static std::string wrapped(const std::string& text, std::size_t width) {
    std::istringstream words(text);
    std::string lines;
    std::size_t line_start = 0;
    for (std::string word; words >> word; lines += word) {
      if (lines.empty()) continue;
      const bool fits = lines.size() - line_start + 1 + word.size() <= width;
      lines += fits ? ' ' : '\n';
      if (!fits) line_start = lines.size();
    }
    return lines;
  }
};

/// Applies the layout to a command and all of its subcommands.
inline void use_help_format(CLI::App& command) {
  command.formatter(std::make_shared<HelpFormat>());
  for (CLI::App* subcommand : command.get_subcommands([](CLI::App*) { return true; }))
    use_help_format(*subcommand);
}

}  // namespace cyclecast::tools
