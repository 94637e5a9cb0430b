#include "cyclecast/output_check.h"

#include <filesystem>

#include "support/error.h"

namespace cyclecast::tools {
namespace {

namespace fs = std::filesystem;

constexpr const char* output_mark = "output";

struct Paths {
  /// Any value that is not an output may name an input.
  std::vector<std::string> inputs = {"/proc/self/fd/0"};
  std::vector<std::pair<std::string, std::string>> outputs;  ///< Each is an option and its value.
};

bool is_output(const CLI::Option& option) {
  try {
    // CLI11 has no other way to ask an option for a validator.
    return const_cast<CLI::Option&>(option).get_validator(output_mark) != nullptr;
  } catch (const CLI::OptionNotFound&) {
    return false;
  }
}

void gather(const CLI::App& command, Paths& paths) {
  for (const CLI::Option* option : command.get_options())
    for (const std::string& value : option->results())
      if (is_output(*option))
        paths.outputs.emplace_back(option->get_name(), value);
      else
        paths.inputs.push_back(value);
  for (const CLI::App* subcommand : command.get_subcommands()) gather(*subcommand, paths);
}

}  // namespace

CLI::Validator output_of_kind(FileKind kind) {
  const auto check = [kind = std::move(kind)](const std::string& path) -> std::string {
    if (path.empty()) return "the file's name is empty";
    check_output(path, kind);
    return "";
  };
  return {check, "", output_mark};
}

void check_outputs_are_not_inputs(const CLI::App& parsed, std::span<char* const> passed_on) {
  Paths paths;
  paths.inputs.insert(paths.inputs.end(), passed_on.begin(), passed_on.end());
  gather(parsed, paths);
  std::error_code missing;
  for (const auto& [option, output] : paths.outputs)
    for (const std::string& input : paths.inputs)
      if (fs::is_regular_file(output, missing) && fs::equivalent(input, output, missing))
        fail("{} {} would replace a file that the command reads; choose another name", option,
             output);
}

FileKind block_model_kind() {
  return kind_with_format("a model of blocks", "cyclecast-(cpu|linear)-model");
}

FileKind branch_model_kind() {
  return kind_with_format("a model of branches", "cyclecast-branch-model");
}

}  // namespace cyclecast::tools
