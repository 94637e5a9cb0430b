#include "cost/model/cpu_list.h"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "support/embedded_file.h"
#include "support/error.h"
#include "support/fields.h"
#include "x86/host.h"

namespace cyclecast {
std::span<const EmbeddedFile> cpu_table();
}

namespace cyclecast::cost {
namespace {

std::vector<Cpu> listed_cpus() {
  std::vector<Cpu> cpus;
  std::string_view text = cpu_table().front().contents;
  while (text.starts_with('#')) take_field(text, '\n');
  const auto next = [&] { return take_field(text, '\t'); };
  while (!text.empty())
    cpus.push_back({std::string(next()), std::string(next()), next(), next(), next() == "borrowed",
                    next(), next(), next(), next(), next(), next() == "borrowed",
                    take_field(text, '\n')});
  return cpus;
}

/// Levenshtein's, ignoring the case of `typed`.
std::size_t edit_distance(std::string_view typed, std::string_view name) {
  std::vector<std::size_t> row(name.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : typed) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i)
      diagonal = std::exchange(
          row[i],
          std::min({row[i] + 1, row[i - 1] + 1, diagonal + (std::tolower(letter) != name[i - 1])}));
  }
  return row.back();
}

}  // namespace

x86::Features Cpu::features() const {
  if (is_unknown_host()) return x86::host().features;
  x86::Features features;
  for (std::string_view rest = feature_list; !rest.empty();)
    features.emplace_back(take_field(rest, '+'));
  return features;
}

std::vector<Cpu> all_cpus() {
  std::vector<Cpu> cpus = listed_cpus();
  if (const x86::Host& host = x86::host(); host.name != host.nearest) {
    Cpu unknown = *std::ranges::find(cpus, host.nearest, &Cpu::name);
    unknown.name = unknown.canonical_name = host.name;
    unknown.borrows_core = unknown.borrows_llvm_model = true;
    unknown.feature_list = "";
    cpus.push_back(unknown);
    std::ranges::sort(cpus, {}, &Cpu::name);
  }
  return cpus;
}

Cpu find_cpu(std::string_view name) {
  if (name.empty() || name == "native") name = x86::host().name;
  const std::vector<Cpu> cpus = all_cpus();
  if (const auto found = std::ranges::find(cpus, name, &Cpu::name); found != cpus.end())
    return *found;
  // "zen3" is nearer to "znver3" than to "k8", although more letters differ.
  const Cpu nearest = std::ranges::min(cpus, {}, [&](const Cpu& cpu) {
    return static_cast<double>(edit_distance(name.substr(0, 64), cpu.name)) /
           (name.size() + cpu.name.size());
  });
  fail("unknown CPU '{:.64}'; did you mean '{}'? `cyclecast cpus` lists them all", name,
       nearest.name);
}

}  // namespace cyclecast::cost
