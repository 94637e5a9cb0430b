#include "calibration/linear/variance.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "x86/forms.h"

namespace cyclecast::training {

FormVariances::FormVariances(ExampleSpan examples) : spreads_(x86::forms().size()) {
  struct Sums {
    double count;
    double cycles;
    double squares;
  };
  std::vector<Sums> sums(spreads_.size());
  for (const Example& example : examples) {
    if (example.block.size() != 1) continue;
    Sums& of_form = sums[example.block.front().form];
    of_form.count += 1;
    of_form.cycles += example.cycles;
    of_form.squares += double{example.cycles} * example.cycles;
  }
  for (std::size_t form = 0; form < sums.size(); ++form) {
    const auto [count, cycles, squares] = sums[form];
    if (count < 2) continue;
    const double variance = std::max(squares - cycles * cycles / count, 0.0) / (count - 1);
    spreads_[form] = {variance, std::sqrt(variance) / (cycles / count)};
    mean_variance_ += (variance - mean_variance_) / ++known_;
  }
}

double FormVariances::variance_of(x86::Block block) const {
  double sum = 0;
  for (const x86::Instruction& instruction : block)
    sum += spreads_[instruction.form] ? spreads_[instruction.form]->variance : mean_variance_;
  return sum;
}

int FormVariances::class_of(x86::FormId form, std::span<const double> thresholds) const {
  const double relative = spreads_[form] ? spreads_[form]->relative : 0;
  return static_cast<int>(
      std::ranges::count_if(thresholds, [&](double limit) { return relative > limit; }));
}

int FormVariances::class_of(x86::Block block, std::span<const double> thresholds) const {
  int highest = 0;
  for (const x86::Instruction& instruction : block)
    highest = std::max(highest, class_of(instruction.form, thresholds));
  return highest;
}

std::vector<std::size_t> FormVariances::counts_by_spread() const {
  std::vector<std::size_t> tenths(empty() ? 0 : 13);
  for (const std::optional<Spread>& spread : spreads_)
    if (spread) ++tenths[std::min<std::size_t>(10 * spread->relative, tenths.size() - 1)];
  return tenths;
}

std::string FormVariances::histogram(std::span<const double> thresholds) const {
  constexpr std::size_t bar_width = 50;
  const std::vector<std::size_t> tenths = counts_by_spread();
  std::vector<std::size_t> classes(thresholds.size() + 1);
  for (std::size_t form = 0; form < spreads_.size(); ++form)
    if (spreads_[form]) ++classes[class_of(form, thresholds)];
  std::string text = "Forms by standard deviation over mean, on one-instruction programs:\n";
  const std::size_t tallest = tenths.empty() ? 1 : std::ranges::max(tenths);
  for (std::size_t tenth = 0; tenth < tenths.size(); ++tenth)
    text += fmt::format("  {:.1f}{} {:5} {}\n", tenth / 10.0, tenth + 1 < tenths.size() ? ' ' : '+',
                        tenths[tenth],
                        std::string((bar_width * tenths[tenth] + tallest - 1) / tallest, '#'));
  return text + fmt::format("Forms in each variance class, from low to high, cut at {}: {}\n",
                            fmt::join(thresholds, " and "), fmt::join(classes, ", "));
}

}  // namespace cyclecast::training
