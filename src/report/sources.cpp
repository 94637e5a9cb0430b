#include "report/sources.h"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "report/words.h"
#include "support/error.h"
#include "support/files.h"

namespace cyclecast::report {

std::string_view Sources::line(const std::string& file, unsigned number) {
  const auto [entry, is_new] = files_.try_emplace(file);
  std::vector<std::string>& lines = entry->second;
  if (std::error_code unreadable; is_new && std::filesystem::is_regular_file(file, unreadable)) {
    try {
      std::istringstream text(read_file(file, most_streamed_bytes));
      for (std::string each; std::getline(text, each);)
        lines.push_back(each.substr(0, each.find('\r')));
    } catch (const Failure& failure) {
      warn("{}", failure.what());
    }
  }
  return number - 1 < lines.size() ? std::string_view(lines[number - 1]) : "";
}

std::vector<QuotedLine> Sources::quote(std::span<const flow::SourceLine> lines) {
  constexpr std::size_t longest_quote = 100;
  if (std::ranges::all_of(lines, [](const flow::SourceLine& one) { return one.line == 0; }))
    return {};
  std::vector<QuotedLine> quotes;
  for (const flow::SourceLine& source : lines) {
    QuotedLine& quoted = quotes.emplace_back();
    if (source.line == 0) continue;
    std::string_view text =
        line(source.full_path.empty() ? source.file : source.full_path, source.line);
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    quoted = {fmt::format("{}:{}", file_name(source.file), source.line),
              shortened(text, longest_quote)};
  }
  return quotes;
}

}  // namespace cyclecast::report
