#include "training/blocks/ties.h"

#include <map>
#include <random>
#include <set>

#include "x86/forms.h"

namespace cyclecast::training {
namespace {

using Forms = std::vector<x86::FormId>;

/// With its prefix: "lock add" of "lock add m32, r32".
std::string_view mnemonic_of(std::string_view name) {
  return name.substr(0, name.rfind(' ', name.find(',')));
}

template <class Key>
void add_groups(const Forms& forms, Key key_of, std::vector<Forms>& groups) {
  std::map<decltype(key_of(0)), Forms> by_key;
  for (const x86::FormId form : forms) by_key[key_of(form)].push_back(form);
  for (auto& [key, group] : by_key) groups.push_back(std::move(group));
}

}  // namespace

std::vector<x86::Instruction> form_samples() {
  std::vector<x86::Instruction> samples(x86::forms().size());
  for (std::size_t form = 0; form < samples.size(); ++form)
    x86::decode_plainly(from_hex(x86::forms()[form].sample), samples[form]);
  return samples;
}

std::vector<Tie> find_ties(const cost::CpuModel& cpu, const Examples& examples,
                           std::span<const x86::Instruction> samples) {
  std::vector<std::vector<std::uint32_t>> examples_of(samples.size());
  for (std::uint32_t i = 0; i < examples.size(); ++i)
    for (const x86::Instruction& instruction : examples[i].block)
      examples_of[instruction.form].push_back(i);

  Forms forms;
  for (std::size_t form = 0; form < samples.size(); ++form)
    if (cpu.row_of(form) != cost::CpuModel::no_row) forms.push_back(form);
  std::ranges::stable_sort(forms, std::greater(),
                           [&](auto form) { return examples_of[form].size(); });

  const auto cost_of = [&](x86::FormId form) { return cpu.cost(cpu.row_of(form)); };
  const auto kind_of = [&](x86::FormId form) {
    const bool is_masked = x86::forms()[form].name.find("{k}") != std::string_view::npos;
    // Data without jumps, such as BHive's, must not change them through forms of equal cost.
    constexpr std::uint32_t kinds = x86::loads | x86::stores | x86::vector | x86::pushes |
                                    x86::pops | x86::conditional_jump | x86::always_jumps;
    return std::pair(samples[form].traits & kinds, is_masked);
  };
  const auto mnemonic = [](x86::FormId form) { return mnemonic_of(x86::forms()[form].name); };
  // Placeholders are alike only in being unknown.
  const auto same_cost = [&](x86::FormId form) {
    return std::tuple(cost_of(form), kind_of(form),
                      cost_of(form).is_placeholder ? mnemonic(form) : "");
  };
  std::vector<Forms> groups;
  add_groups(forms, same_cost, groups);
  // A jump's condition and distance do not change its cost, so alone it could only fit noise.
  std::erase_if(forms, [&](x86::FormId form) { return samples[form].has(x86::conditional_jump); });
  add_groups(
      forms, [&](x86::FormId form) { return std::pair(mnemonic(form), kind_of(form)); }, groups);
  add_groups(forms, [](x86::FormId form) { return form; }, groups);

  std::vector<Tie> ties;
  std::set<Forms> seen;
  std::mt19937 random(1);
  for (const Forms& group : groups) {
    Tie tie{group};
    for (const x86::FormId form : group)
      tie.examples.insert(tie.examples.end(), examples_of[form].begin(), examples_of[form].end());
    std::ranges::sort(tie.examples);
    tie.examples.erase(std::ranges::unique(tie.examples).begin(), tie.examples.end());
    std::ranges::shuffle(tie.examples, random);
    if (!tie.examples.empty() && seen.insert(group).second) ties.push_back(std::move(tie));
  }
  return ties;
}

}  // namespace cyclecast::training
