#include "report/html/summary.h"

#include "report/words.h"

namespace cyclecast::report::html {

std::string Anchors::id_of(const Subject& subject) const {
  const auto number = numbers_.find(subject.function);
  if (number == numbers_.end()) return "";
  std::string id = fmt::format("f{}", number->second);
  // A function without an estimate has no listing.
  if (!subject.function->error.empty()) return id;
  if (subject.block) return fmt::format("{}-b{}", id, *subject.block);
  if (subject.line.line != 0)
    return fmt::format("{}-l{}-{}", id, subject.line.file, subject.line.line);
  return id;
}

Markup table_markup(const Table& table, const Anchors& anchors) {
  constexpr std::size_t longest_name = 160;
  Markup markup;
  if (table.rows.empty()) return markup;
  markup.add("<section><h3>{}</h3>\n<table><tr>", table.title);
  for (std::size_t i = 0; i + 1 < table.headings.size(); ++i)
    markup.add("<th class=number>{}", table.headings[i]);
  markup.add("<th>{}\n", table.headings.back());
  for (const Row& row : table.rows) {
    markup.add("<tr>");
    for (const std::string& number : row.numbers) markup.add("<td class=number>{}", number);
    if (const std::string id = anchors.id_of(row.subject); id.empty())
      markup.add("<td>{}{}\n", row.name, row.remark);
    else
      markup.add("<td><a href=#{}>{}</a>{}\n", id, shortened(row.name, longest_name), row.remark);
  }
  return markup.add("</table>\n").notes(table.footnotes).add("</section>\n");
}

Markup sentences_markup(const Summary& summary) {
  Markup markup;
  for (const std::string& sentence : summary.sentences) markup.add("<p>{}</p>\n", sentence);
  return markup;
}

Markup tables_markup(const Summary& summary, const Anchors& anchors) {
  Markup markup;
  markup.add("<div class=side-by-side>\n");
  for (const Table& table : summary.tables) markup.append(table_markup(table, anchors));
  return markup.add("</div>\n");
}

}  // namespace cyclecast::report::html
