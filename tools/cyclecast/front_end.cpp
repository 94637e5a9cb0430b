#include "cyclecast/front_end.h"

#include <cerrno>
#include <charconv>
#include <cstring>
#include <set>
#include <string>
#include <vector>

#include "cyclecast/help_format.h"
#include "cyclecast/output_check.h"
#include "support/error.h"
#include "support/printable.h"

namespace cyclecast::tools {
namespace {

constexpr int bad_input = 1;
constexpr int wrong_usage = 2;

/// The arguments in reverse, as CLI11 wants them, with llvm-mca's -mcpu rewritten as --mcpu.
std::vector<std::string> arguments_to_parse(int argc, char** argv) {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  for (std::string& argument : arguments) {
    if (argument == "--") break;
    if (argument == "-mcpu" || argument.starts_with("-mcpu=")) argument.insert(0, 1, '-');
  }
  return {arguments.rbegin(), arguments.rend()};
}

int report(std::string_view message, int status) {
  std::fflush(stdout);
  inform("cyclecast: {}\n", message);
  return status;
}

}  // namespace

int run_front_end(CLI::App& app, int argc, char** argv) {
  guard_standard_streams();
  use_help_format(app);
  char** end = argv + argc;
  while (*end) ++end;
  app.parse_complete_callback([&] { check_outputs_are_not_inputs(app, {argv + argc, end}); });
  try {
    app.parse(arguments_to_parse(argc, argv));
    if (std::fflush(stdout) != 0 || std::ferror(stdout))
      fail("cannot write the output: {}", std::strerror(errno));
    return 0;
  } catch (const CLI::RuntimeError& error) {
    return error.get_exit_code();
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return report(fmt::format("{} (see --help)", error.what()), wrong_usage);
  } catch (const UsageFailure& error) {
    return report(error.what(), wrong_usage);
  } catch (const std::bad_alloc&) {
    return report("out of memory", bad_input);
  } catch (const std::exception& error) {
    return report(error.what(), bad_input);
  }
}

std::vector<std::string> take_compiler_flags(int& argc, char** argv) {
  const std::set<std::string_view> passing_on = {"branches", "diff",    "estimate",
                                                 "measure",  "predict", "record"};
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  if (dashes == end || !passing_on.contains(argv[1])) return {};
  argc = dashes - argv;
  return {dashes + 1, end};
}

Shard parse_shard(const std::string& text) {
  constexpr std::size_t most_shards = 1'000'000'000;
  std::size_t number = 0, count = 0;
  const char* const end = text.data() + text.size();
  const auto slash = std::from_chars(text.data(), end, number);
  if (slash.ec != std::errc() || *slash.ptr != '/' ||
      std::from_chars(slash.ptr + 1, end, count) != std::from_chars_result{end} || count == 0 ||
      count > most_shards || number > count)
    throw UsageFailure(fmt::format("--shard must be I/N with I at most N, not '{}'", text));
  return {(number + count - 1) % count, count};
}

CLI::Option* add_html_option(CLI::App& command, std::string& path) {
  // No other program's page is likely to start with exactly this text.
  const FileKind page = kind_starting_with(
      "a page of cyclecast's",
      R"(<!DOCTYPE html>\s*<html lang=en>\s*(<meta .*>\s*)*<meta http-equiv=Content-Security-Policy content="default-src 'none';)");
  return command.add_option("--html", path, "Also write a self-contained HTML page")
      ->type_name("FILE")
      ->check(output_of_kind(page));
}

}  // namespace cyclecast::tools
