// Reads the section in which the plugin has written what the compiler knew of each function.
#pragma once

#include <map>

#include "program/flow/function.h"
#include "program/input/objects/described_file.h"

namespace cyclecast::input {

struct FunctionMetadata {
  std::uint32_t tag;
  flow::CountSource frequencies;
  std::vector<flow::LoopMetadata> loops;
};

class MetadataSection {
 public:
  /// It is empty if the file has no such section. Throws Failure if that is damaged or too new.
  explicit MetadataSection(const DescribedFile& file);

  bool knows(std::string_view symbol) const { return by_symbol_.contains(symbol); }
  /// Static functions can share a symbol, and a stripped one has none; then the tag in its line
  /// table decides. The result is null if neither is known.
  const FunctionMetadata* find(std::string_view symbol, std::uint32_t tag) const;

 private:
  std::multimap<std::string, FunctionMetadata, std::less<>> by_symbol_;
  std::map<std::uint32_t, const FunctionMetadata*> by_tag_;
};

}  // namespace cyclecast::input
