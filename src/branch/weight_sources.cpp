#include "branch/weight_sources.h"

#include <llvm/ADT/StringExtras.h>

namespace cyclecast::branch {
namespace {

using namespace llvm;

constexpr std::array<StringRef, site_class_count + 1> class_names = {"branches", "loops",
                                                                     "switches", "selects", "all"};
constexpr std::array<StringRef, 5> source_names = {"none", "llvm", "direction", "when-hot",
                                                   "counts"};

}  // namespace

Error choose_sources(StringRef list, WeightSources& sources) {
  const Source hot = sources.model.when_hot.roots.empty() ? Source::none : Source::when_hot;
  // The vectorizer believes a loop's weights, and a few predicted trips stop it on a long loop.
  sources.of_class = {hot == Source::none ? Source::direction : hot, Source::none, hot, hot};
  if (sources.all_sites) sources.of_class = {Source::direction, Source::direction, hot, hot};

  for (const StringRef entry : split(list, ',')) {
    if (entry.empty()) continue;
    const auto [class_name, source_name] = entry.split('=');
    if (!is_contained(class_names, class_name) || !is_contained(source_names, source_name))
      return createStringError("'" + entry + "' is not CLASS=SOURCE; the classes are " +
                               join(class_names, ", ") + ", and the sources " +
                               join(source_names, ", "));
    const auto source = static_cast<Source>(find(source_names, source_name) - source_names.begin());
    if (source == Source::when_hot && hot == Source::none)
      return createStringError("the model has no trees for the source `when-hot`");
    for (int i = 0; i < site_class_count; ++i)
      if (class_name == class_names[i] || class_name == "all") sources.of_class[i] = source;
  }
  return Error::success();
}

Error choose_skipped(StringRef pattern, WeightSources& sources) {
  if (std::string fault; !pattern.empty() && !sources.skipped.emplace(pattern).isValid(fault))
    return createStringError("the sites to skip, '" + pattern +
                             "', are no regular expression: " + fault);
  return Error::success();
}

}  // namespace cyclecast::branch
