#include "program/input/objects/metadata_section.h"

#include <llvm/ADT/StringExtras.h>

#include "support/facts_format.h"
#include "support/stored_file.h"

namespace cyclecast::input {
namespace {

flow::LoopMetadata read_loop(const Json& json) {
  flow::LoopMetadata loop{.source = json.at("source"),
                          .copies = json.at("copies"),
                          .vector_width = json.at("vector_width"),
                          .trips = json.at("trips"),
                          .source_trips = json.at("source_trips"),
                          .expression = json.at("expression"),
                          .step = json.at("step"),
                          .is_bound = json.at("is_bound"),
                          .is_counted = json.at("is_counted"),
                          .iterations = json.at("iterations")};
  if (loop.copies == 0 || loop.step <= 0) fail("a loop has no copies or no step");
  if (json.value("file", facts_format::no_source) == facts_format::no_source) return loop;
  loop.function = json.at("function");
  loop.file = json.at("file");
  loop.line = json.at("line");
  loop.column = json.at("column");
  return loop;
}

FunctionMetadata read_function(const Json& json) {
  const std::string source = json.at("frequencies");
  FunctionMetadata metadata{json.at("tag"), source == "profile"  ? flow::CountSource::profile
                                            : source == "plugin" ? flow::CountSource::plugin
                                                                 : flow::CountSource::heuristics};
  for (const Json& loop : json.at("loops")) metadata.loops.push_back(read_loop(loop));
  return metadata;
}

}  // namespace

MetadataSection::MetadataSection(const DescribedFile& file) {
  const auto read_module = [&](const Json& module) {
    for (const Json& function : module.at("functions")) {
      const FunctionMetadata& metadata =
          by_symbol_.emplace(function.at("symbol"), read_function(function))->second;
      by_tag_.emplace(metadata.tag, &metadata);
    }
  };
  const std::string place =
      fmt::format("{}: section {}", file.code().name(), facts_format::section);
  for (const StringRef section : file.sections_called(facts_format::section))
    for (StringRef line : llvm::split(section, '\n'))
      if (line = line.trim('\0'); !line.empty())
        read_stored({facts_format::name, facts_format::version}, line, place, read_module);
}

const FunctionMetadata* MetadataSection::find(std::string_view symbol, std::uint32_t tag) const {
  const auto [first, last] = by_symbol_.equal_range(symbol);
  if (first != last && std::next(first) == last) return &first->second;
  if (const auto tagged = by_tag_.find(tag); tagged != by_tag_.end()) return tagged->second;
  return first == last ? nullptr : &first->second;
}

}  // namespace cyclecast::input
