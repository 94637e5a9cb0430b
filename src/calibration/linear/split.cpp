#include "calibration/linear/split.h"

#include <algorithm>

#include "support/error.h"
#include "timing/random.h"
#include "x86/forms.h"

namespace cyclecast::training {

std::size_t split_70_30(Examples& examples, std::uint64_t seed) {
  const auto trains = [seed](const Example& example) {
    std::uint64_t hash = timing::Random(seed).bits();
    for (const std::uint8_t byte : example.bytes) hash = timing::Random(hash ^ byte).bits();
    return !is_held_out(example.bytes) && hash % 8 != 0;  // Seven eighths of four fifths.
  };
  timing::Random(seed).shuffle(examples);
  const std::size_t count = std::ranges::partition(examples, trains).begin() - examples.begin();
  if (count == 0) fail("every block is in the test set, so there is nothing to fit");
  return count;
}

cost::linear::Vocabulary vocabulary_of(ExampleSpan examples) {
  std::vector<bool> seen(x86::forms().size());
  for (const Example& example : examples)
    for (const x86::Instruction& instruction : example.block) seen[instruction.form] = true;
  cost::linear::Vocabulary vocabulary;
  for (std::size_t form = 0; form < seen.size(); ++form)
    if (seen[form]) vocabulary.add(form);
  return vocabulary;
}

float fallback_cycles(ExampleSpan examples) {
  double cycles = 0;
  double instructions = 0;
  for (const Example& example : examples) {
    cycles += example.cycles;
    instructions += example.block.size();
  }
  return static_cast<float>(cycles / instructions);
}

}  // namespace cyclecast::training
