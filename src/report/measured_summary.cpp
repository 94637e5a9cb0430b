// Where the samples of a real run differ from the prediction.
#include <fmt/format.h>

#include <ranges>

#include "report/estimates.h"
#include "report/phrases.h"
#include "report/words.h"

namespace cyclecast::report {
namespace {

Row measured_row(const estimate::Shares& shares) {
  Row row{{percent_text(100 * shares.measured), percent_text(100 * shares.predicted),
           signed_percent(100 * shares.difference())}};
  row.subject.function = shares.function;
  if (shares.loop) {
    const estimate::Loop& loop = shares.function->nest.loops[*shares.loop];
    row.name = fmt::format("{} in {}", loop.name, shares.function->name);
    row.subject.block = loop.header;
  } else {
    row.name = shares.function ? name_and_object(*shares.function) : shares.unrecorded;
  }
  if (!shares.function)
    row.remark = " (did not run in the recording)";
  else if (!shares.is_significant)
    row.remark = " (within the sampling error)";
  return row;
}

Table measured_table(const char* title, const char* heading,
                     const std::vector<estimate::Shares>& all) {
  constexpr std::size_t most_listed = 10;
  constexpr double least_share = 0.01;
  Table table{title, {"measured", "predicted", "difference", heading}};
  for (const estimate::Shares& shares : all)
    if (table.rows.size() < most_listed &&
        std::max(shares.measured, shares.predicted) >= least_share)
      table.rows.push_back(measured_row(shares));
  return table;
}

std::string measured_total(const estimate::Measured& measured, double predicted_cycles) {
  std::string total =
      fmt::format("{} has {} samples outside the kernel", measured.name, grouped(measured.samples));
  if (measured.cycles)
    return fmt::format("{}, which stand for {} cycles. The prediction is {} of that.", total,
                       grouped(*measured.cycles),
                       percent_text(percent_of(predicted_cycles, *measured.cycles)));
  if (measured.seconds)
    return fmt::format(
        "{}, which stand for {:.3f} s. The predicted cycles take that long at {:.2f} GHz.", total,
        *measured.seconds, predicted_cycles / *measured.seconds / 1e9);
  return total + '.';
}

}  // namespace

void add_measured(const Ranking& ranking, Summary& summary) {
  const estimate::Measured& measured = *ranking.measured;
  summary.sentences.push_back(measured_total(measured, ranking.run->totals.cycles));
  summary.sentences.push_back(fmt::format(
      "The prediction puts {:.0f}% of the time in the same functions as the samples do.",
      100 * measured.agreement));
  summary.add(measured_table("Measured against predicted shares of the run, by function",
                             "function", measured.functions));
  summary.add(measured_table("The same by loop, without inner loops", "loop", measured.loops));
}

}  // namespace cyclecast::report
