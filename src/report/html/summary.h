// A summary's sentences and tables on a page, with links to the code that they are about.
#pragma once

#include "report/html/page.h"
#include "report/table.h"

namespace cyclecast::report::html {

/// The functions that have a section on the page.
class Anchors {
 public:
  void add(const estimate::FunctionEstimate* function) {
    numbers_.emplace(function, numbers_.size());
  }
  /// Returns the id of the subject's element, or "" if the page does not show it.
  std::string id_of(const Subject& subject) const;

 private:
  std::map<const estimate::FunctionEstimate*, std::size_t> numbers_;
};

/// A table without rows gives nothing.
Markup table_markup(const Table& table, const Anchors& anchors);
Markup sentences_markup(const Summary& summary);
Markup tables_markup(const Summary& summary, const Anchors& anchors = {});

}  // namespace cyclecast::report::html
