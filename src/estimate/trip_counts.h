// How often each loop repeats.
#pragma once

#include <span>

#include "estimate/loops.h"

namespace cyclecast::estimate {

/// What the user says of some loops.
struct TripCount {
  std::string loops;  ///< A function's name, FILE:LINE, or empty for all whose count is unknown.
  double iterations;  ///< Of the loop in the source.
};

/// From N, FUNCTION=N or FILE:LINE=N. Throws UsageFailure.
TripCount parse_trip_count(const std::string& text);

enum class TripSource : std::uint8_t {
  assumed,
  profile,   ///< It is the mean of a profiled or recorded run.
  constant,  ///< The compiler knew it.
  user,
  endless,  ///< Nothing leaves the loop, so one trip is counted.
};

const char* to_string(TripSource source);

struct Trips {
  double count;  ///< The machine code repeats this often each time that it is entered.
  TripSource source;
  bool is_exact = false;  ///< The code itself, or the user, says exactly how often.
  const TripCount* given = nullptr;
};

/// The trips that the function's own counts show.
double counted_trips(const Loop& loop, const flow::Function& function);

/// Has an entry for each loop. What is given for a loop's line outranks a constant, which outranks
/// what is given for its function, then a count, and then what is given for all loops.
std::vector<Trips> find_trips(const LoopNest& nest, const flow::Function& function,
                              const flow::Module& module, std::span<const TripCount> given);

}  // namespace cyclecast::estimate
