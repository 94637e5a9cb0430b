// The page of `branches evaluate --html`.
#include <cmath>

#include "report/branches/branches.h"
#include "report/html/charts.h"
#include "support/plural.h"

namespace cyclecast::report {

using namespace branches;

void save_page(const Study& study, const std::string& path) {
  using namespace html;
  Markup page;
  std::vector<std::string> names;
  page.add("<table><tr><th>predictor<th>per branch<th>weighted<th>hard<th>Brier<th>protocol\n");
  for (const Column& column : study.columns) {
    names.push_back(column.name);
    page.add("<tr><td>{}", column.name);
    for (const Metric metric : {per_branch, weighted, hard})
      page.add("<td class=number>{}",
               std::isnan(column.mean[metric]) ? "-" : fmt::format("{:.1f}%", column.mean[metric]));
    page.add("<td class=number>{:.3f}<td>{}\n", column.mean[brier], column.protocol);
  }
  page.add("</table>\n<h2>Miss rates per program, in percent</h2>\n<div class=side-by-side>\n");
  for (const auto& [metric, title] : {std::pair(per_branch, "Per branch"),
                                      {weighted, "Weighted by executions"},
                                      {hard, "On hard branches"}}) {
    std::vector<BarGroup> groups;
    for (const Program& program : study.table.programs) {
      BarGroup group{program.name};
      for (const Column& column : study.columns)
        group.values.push_back(column.programs[groups.size()][metric]);
      groups.push_back(std::move(group));
    }
    page.add("<div><h3>{}</h3>\n", title).append(bar_chart(groups, 1, names)).add("</div>\n");
  }
  page.add("</div>\n")
      .save(path, "Branch prediction: miss rates",
            fmt::format("Means over {} with {} executed branches, features: {}.",
                        pluralize(study.table.programs.size(), "program"),
                        branch_count(study.table), study.feature_set));
}

}  // namespace cyclecast::report
