// The C API of include/cyclecast/lab.h, as a thin layer over the C++ one.
#include <cyclecast/lab.h>
#include <cyclecast/lab.hpp>

#include <algorithm>

#include "api/c_handles.h"

namespace {

cyclecast::MeasureOptions options_with(const char* const* settings) {
  cyclecast::MeasureOptions options;
  while (settings && *settings) options.settings.emplace_back(*settings++);
  return options;
}

cyclecast_measurement measurement_to_c(const cyclecast::Measurement& timed) {
  return {timed.cycles, timed.spread, timed.is_clean};
}

}  // namespace

size_t cyclecast_assemble(const char* text, uint8_t* bytes, size_t capacity, char* error,
                          size_t error_size) {
  using namespace cyclecast;
  return value_or_message(
      [&] {
        return text && (bytes || capacity == 0) ? assemble(text) : std::string(null_argument);
      },
      [&](const std::vector<uint8_t>& code) {
        std::copy_n(code.begin(), std::min(code.size(), capacity), bytes);
        return code.size();
      },
      error, error_size);
}

cyclecast_measurement cyclecast_measure(const uint8_t* bytes, size_t size,
                                        const char* const* settings, char* error,
                                        size_t error_size) {
  using namespace cyclecast;
  return value_or_message(
      [&] {
        return bytes || size == 0 ? measure({bytes, size}, options_with(settings))
                                  : std::string(null_argument);
      },
      measurement_to_c, error, error_size);
}

size_t cyclecast_measure_many(const cyclecast_code* blocks, size_t count,
                              const char* const* settings, cyclecast_measurement* results,
                              char* error, size_t error_size) {
  using namespace cyclecast;
  size_t timed_count = 0;
  const auto first_failure = [&]() -> Result<bool, std::string> {
    if (count > 0 && (!blocks || !results)) return std::string(null_argument);
    std::fill_n(results, count, cyclecast_measurement{});
    std::vector<std::span<const uint8_t>> views;
    for (const cyclecast_code& block : std::span(blocks, count)) {
      if (!block.bytes && block.size > 0) return std::string(null_argument);
      views.emplace_back(block.bytes, block.size);
    }
    const auto timed = measure_many(views, options_with(settings));
    Result<bool, std::string> outcome = true;
    for (size_t i = 0; i < count; ++i) {
      if (timed[i]) results[i] = measurement_to_c(*timed[i]);
      if (!timed[i] && outcome) outcome = "block " + std::to_string(i) + ": " + timed[i].error();
      timed_count += static_cast<bool>(timed[i]);
    }
    return outcome;
  };
  value_or_message(first_failure, [](bool) { return true; }, error, error_size);
  return timed_count;
}
