// What needs no model: assembling, decoding and timing.
#include "exported.h"

#include <algorithm>

namespace cyclecast::python {
namespace {

Bytes assemble_text(const std::string& text) {
  const Unlocked unlocked;
  return value_of(assemble(text));
}

std::vector<Effects> effects_of_each(const Code& code) {
  std::vector<Effects> all;
  for (std::size_t offset = 0; offset < code.bytes.size(); offset += all.back().length) {
    const Result<Effects> effects = effects_of(code.bytes.subspan(offset));
    if (!effects) fail("byte offset {}: {}", offset, to_string(effects.error().status));
    all.push_back(*effects);
  }
  return all;
}

double default_patience() { return MeasureOptions().patience_seconds; }

Measurement measure_code(const Code& code, const std::vector<std::string>& settings,
                         double patience) {
  const Unlocked unlocked;
  return value_of(measure(code.bytes, {settings, patience}));
}

std::vector<std::optional<Measurement>> measure_codes(const std::vector<Code>& codes,
                                                      const std::vector<std::string>& settings,
                                                      double patience) {
  const Unlocked unlocked;
  std::vector<ByteView> blocks(codes.size());
  std::ranges::transform(codes, blocks.begin(), &Code::bytes);
  const auto results = measure_many(blocks, {settings, patience});
  std::vector<std::optional<Measurement>> timed(results.size());
  for (std::size_t i = 0; i < results.size(); ++i)
    if (results[i]) timed[i] = *results[i];
  // A bad setting, or a host that cannot time, fails every block.
  if (!timed.empty() && std::ranges::none_of(timed, &std::optional<Measurement>::has_value))
    throw Failure(results.front().error());
  return timed;
}

}  // namespace

Functions lab_functions() {
  return {exported<assemble_text>("assemble"), exported<effects_of_each>("effects"),
          exported<default_patience>("default_patience"), exported<measure_code>("measure"),
          exported<measure_codes>("measure_many")};
}

}  // namespace cyclecast::python
