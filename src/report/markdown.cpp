// Names come from the code under review, so they must stay text. A backslash would stop emphasis
// and tags, but GitHub finds mentions, links and emoji in the rendered text. It leaves only code
// spans alone, so whatever is not a plain word or a number goes into one.
#include "report/markdown.h"

#include <fmt/format.h>

#include <ranges>

#include "report/words.h"
#include "support/printable.h"

namespace cyclecast::report {
namespace {

/// GitHub refuses a comment of more than 65,536 characters. This leaves room for the user's own.
constexpr std::size_t longest_report = 60'000;
constexpr std::size_t longest_name = 200;
constexpr std::size_t longest_sentence = 1000;
constexpr std::size_t most_sentences = 20;
constexpr std::size_t most_table_rows = 20;

std::string on_one_line(std::string_view text, std::size_t longest) {
  std::string line = shortened(printable(text), longest);
  std::ranges::replace_if(line, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
  return line;
}

std::string code_span(const std::string& text) {
  if (text.empty()) return "";
  std::string fence = "`";
  while (text.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", text);
}

bool consists_of(std::string_view word, std::string_view letters) {
  return word.find_first_not_of(letters) == std::string_view::npos;
}

/// Whether it is a word, a number or a footnote's mark.
bool is_plain(std::string_view word) {
  constexpr std::string_view of_words =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'-";
  if (word.starts_with('(')) word.remove_prefix(1);
  if (word.ends_with(')')) word.remove_suffix(1);
  if (word.starts_with("--")) return false;
  return consists_of(word, of_words) || consists_of(word, "0123456789,.+-%[]");
}

std::string prose(std::string_view sentence) {
  std::string text, code;
  const auto end_code = [&] { text += code_span(std::exchange(code, "")); };
  const std::string line = on_one_line(sentence, longest_sentence);
  bool is_in_backticks = false;
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = std::min(line.find(' ', start), line.size());
    std::string word = line.substr(start, end - start);
    const std::string punctuation = word.substr(word.find_last_not_of(",.;:") + 1);
    word.resize(word.size() - punctuation.size());
    // Our own sentences put commands in backticks.
    is_in_backticks |= word.starts_with('`');
    const bool is_code = is_in_backticks || !is_plain(word);
    is_in_backticks &= !word.ends_with('`');
    if (word.starts_with('`')) word.erase(0, 1);
    if (word.ends_with('`')) word.pop_back();

    if (!is_code) end_code();
    if (start > 0) (code.empty() ? text : code) += ' ';
    (is_code ? code : text) += word;
    if (!punctuation.empty()) end_code();
    text += punctuation;
    start = end + 1;
  }
  end_code();
  return text;
}

/// A bar ends a cell even inside a code span.
std::string table_cell(const std::string& markdown) {
  std::string cell;
  for (const char letter : markdown) cell += letter == '|' ? "\\|" : std::string(1, letter);
  return cell;
}

std::string name_span(const std::string& name) {
  return code_span(on_one_line(name, longest_name));
}

std::string markdown_rows(const Table& table, std::size_t most) {
  std::string text = fmt::format("| {} |\n|", fmt::join(table.headings, " | "));
  for (std::size_t i = 1; i < table.headings.size(); ++i) text += "--:|";
  text += ":--|\n";
  for (const Row& row : table.rows | std::views::take(most))
    text += fmt::format(
        "| {} | {} |\n", fmt::join(row.numbers, " | "),
        table_cell((table.names_code ? name_span(row.name) : row.name) + prose(row.remark)));
  if (table.rows.size() > most)
    text += fmt::format("\nAnd {} more.\n", grouped(table.rows.size() - most));
  for (const std::string& footnote : table.footnotes)
    text += fmt::format("\n{}\n", prose(footnote));
  return text + '\n';
}

std::string markdown_sentences(const Summary& summary) {
  std::string text;
  for (const std::string& sentence : summary.sentences | std::views::take(most_sentences))
    text += prose(sentence) + "\n\n";
  if (summary.sentences.size() > most_sentences)
    text += fmt::format("And {} more notes.\n\n", summary.sentences.size() - most_sentences);
  return text;
}

std::string markdown_tables(const Summary& summary) {
  std::string text;
  for (const Table& table : summary.tables)
    text += fmt::format("**{}**\n\n{}", table.title, markdown_rows(table, most_table_rows));
  return text;
}

/// The reasons of a benchmark that needs attention are in view, and all else is folded.
std::string markdown_details(const Benchmark& benchmark) {
  const bool needs_attention = benchmark.outcome == estimate::Outcome::fails ||
                               benchmark.outcome == estimate::Outcome::cannot_judge;
  const std::string sentences = markdown_sentences(benchmark.summary);
  const std::string folded =
      (needs_attention ? "" : sentences) + markdown_tables(benchmark.summary);
  std::string text =
      fmt::format("#### {}\n\n{}", name_span(benchmark.name), needs_attention ? sentences : "");
  if (!folded.empty())
    text += fmt::format("<details><summary>Details</summary>\n\n{}</details>\n\n", folded);
  return text;
}

}  // namespace

std::string markdown_of(const Benchmark& benchmark) {
  std::vector<std::string> headline;
  if (benchmark.outcome != estimate::Outcome::no_limit) headline.emplace_back(benchmark.result());
  if (benchmark.run && benchmark.outcome != estimate::Outcome::cannot_judge)
    headline.push_back(signed_percent(benchmark.run->percent()) + " cycles");
  return fmt::format("### cyclecast{}{}\n\n{}{}{}\n", headline.empty() ? "" : ": ",
                     fmt::join(headline, ", "), markdown_sentences(benchmark.summary),
                     markdown_tables(benchmark.summary), prose(benchmark.summary.basis));
}

std::string markdown_of(const Suite& suite) {
  constexpr std::size_t most_benchmarks = 100;
  const Summary overview = suite.overview();
  std::string text = fmt::format("### cyclecast: {}\n\n{}", suite.tally(),
                                 markdown_rows(overview.tables.front(), most_benchmarks));
  std::size_t left_out = 0;
  for (const Benchmark& benchmark : suite.benchmarks) {
    if (benchmark.is_new) continue;
    const std::string details = markdown_details(benchmark);
    if (left_out > 0 || text.size() + details.size() > longest_report)
      ++left_out;
    else
      text += details;
  }
  if (left_out > 0)
    text += fmt::format("The details of {} more do not fit here; `diff` prints them as text.\n\n",
                        grouped(left_out));
  return text + prose(overview.basis) + '\n';
}

}  // namespace cyclecast::report
