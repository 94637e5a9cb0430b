// The C++ API of include/cyclecast/lab.hpp, over the readers and the harness that the command uses.
#include <cyclecast/lab.hpp>

#include <cmath>
#include <mutex>

#include "program/input/read.h"
#include "support/error.h"
#include "timing/measure.h"

namespace cyclecast {
namespace {

Result<Measurement, std::string> public_result(timing::Measurement timed) {
  if (!timed.error.empty()) return timed.error;
  if (timing::store_bypass_is_disabled())
    timed.notes.push_back(fmt::format("Beware: {}.", timing::store_bypass_warning));
  return Measurement{timed.cycles, timed.spread, timed.mode, timed.clean, std::move(timed.notes)};
}

}  // namespace

Result<Bytes, std::string> assemble(std::string_view text) try {
  // LLVM has one handler of fatal errors for the whole process.
  static std::mutex turn;
  const std::lock_guard lock(turn);
  const flow::CodeFile file = input::read({.path = "assembly"}, text);
  Bytes code;
  for (const flow::Section& section : file.program) {
    if (!section.damage.empty()) return section.damage.begin()->second;
    if (!code.empty() && !section.bytes.empty()) fail("assembly: the code is in several sections");
    code.insert(code.end(), section.bytes.begin(), section.bytes.end());
  }
  if (code.empty()) fail("assembly: no instructions");
  return code;
} catch (const std::exception& error) {
  return std::string(error.what());
}

Result<Measurement, std::string> measure(ByteView code, const MeasureOptions& options) {
  return measure_many({&code, 1}, options).front();
}

std::vector<Result<Measurement, std::string>> measure_many(std::span<const ByteView> blocks,
                                                           const MeasureOptions& options) try {
  constexpr double day = 86'400;
  if (std::isnan(options.patience_seconds) || options.patience_seconds < 0 ||
      options.patience_seconds > day)
    fail("the patience must be from 0 to {} seconds", day);
  timing::Options harness{
      .patience = std::chrono::milliseconds(std::llround(1000 * options.patience_seconds))};
  for (const std::string& text : options.settings)
    harness.settings.push_back(timing::parse_setting(text));

  static std::mutex turn;
  const std::lock_guard lock(turn);
  std::vector<Bytes> copies;
  for (const ByteView block : blocks) copies.emplace_back(block.begin(), block.end());
  std::vector<Result<Measurement, std::string>> results;
  for (timing::Measurement& timed : timing::measure(copies, harness))
    results.push_back(public_result(std::move(timed)));
  return results;
} catch (const std::exception& error) {
  return {blocks.size(), std::string(error.what())};
}

}  // namespace cyclecast
