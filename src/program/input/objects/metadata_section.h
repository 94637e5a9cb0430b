// Reads the section in which the plugin has written what the compiler knew of each function.
#pragma once

#include <map>

#include "input/objects/block_map.h"
#include "input/objects/described_file.h"

namespace cyclecast::input {

struct FunctionFacts {
  std::uint32_t tag;
  Frequencies frequencies;
  std::vector<LoopFacts> loops;
};

class Facts {
 public:
  /// It is empty if the file has no such section. Throws Failure if that is damaged or too new.
  explicit Facts(const DescribedFile& file);

  bool knows(std::string_view symbol) const { return by_symbol_.contains(symbol); }
  /// Static functions can share a symbol, and a stripped one has none; then the tag in its line
  /// table decides. The result is null if neither is known.
  const FunctionFacts* find(std::string_view symbol, std::uint32_t tag) const;

 private:
  std::multimap<std::string, FunctionFacts, std::less<>> by_symbol_;
  std::map<std::uint32_t, const FunctionFacts*> by_tag_;
};

}  // namespace cyclecast::input
