#include "estimate/trip_counts.h"

#include <charconv>
#include <cmath>
#include <filesystem>

#include "program/flow/names.h"
#include "support/error.h"

namespace cyclecast::estimate {
namespace {

constexpr double most_trips = 1e12;
/// The source's iterations of a loop whose count is not known. LLVM's own heuristics assume as
/// many, and it ranks functions better than the predicted probabilities do.
constexpr double usual_iterations = 32;

/// The machine code's trips for that many iterations of the source. A narrower version of a loop
/// gets only what the wider one leaves over.
double trips_for(double iterations, const Loop& loop) {
  const double wider = loop.wider_copies;
  return std::max(
      1.0, (wider == 0 ? iterations : std::min(iterations, wider / 2)) / loop.metadata.copies);
}

/// The machine code's trips, if the compiler knew them or a bound on them, and else 0.
double constant_trips(const Loop& loop) {
  if (loop.metadata.trips > 0 || loop.wider_copies > 0) return loop.metadata.trips;
  return std::floor(loop.metadata.source_trips / loop.metadata.copies);
}

/// LLVM 22 leaves some versions of a loop with the weights of the source's, and this corrects them.
double profiled_trips(const Loop& loop, const flow::Function& function) {
  double trips = counted_trips(loop, function);
  // One is a loop that it unrolls with a prologue. Weights are rounded, hence the tolerance.
  constexpr double tolerance = 1.25;
  const flow::LoopMetadata& metadata = loop.metadata;
  const double iterations =
      function.blocks[loop.header].count / function.entry_count * metadata.copies;
  if (metadata.copies > 1 && loop.wider_copies == 0 && metadata.iterations > 0 &&
      iterations > tolerance * metadata.iterations)
    trips *= metadata.iterations / iterations;
  // The other is the vectorizer's second, narrower loop.
  const bool is_too_long = loop.wider_copies > 0 && trips * metadata.copies > loop.wider_copies;
  return is_too_long ? trips_for(loop.wider_copies, loop) : std::max(trips, 1.0);
}

Trips own_trips(const Loop& loop, const flow::Function& function) {
  if (!function.is_counted() && loop.exits.empty()) return {1, TripSource::endless};
  const Trips usual = function.is_counted()
                          ? Trips{profiled_trips(loop, function), TripSource::profile}
                          : Trips{trips_for(usual_iterations, loop), TripSource::assumed};
  const double constant = std::min(constant_trips(loop), most_trips);
  if (constant < 1 || (loop.metadata.is_bound && constant >= usual.count)) return usual;
  return {constant, TripSource::constant, !loop.metadata.is_bound};
}

const TripCount* given_for(const Loop& loop, TripSource source, const flow::Function& function,
                           const flow::Module& module, std::span<const TripCount> given) {
  enum Rank { does_not_apply, for_all, for_function, for_line };
  const auto rank = [&](const TripCount& count) {
    const std::string place = std::filesystem::path(count.loops).filename();
    if (place == loop.name || place == module.name_of(loop.closing)) return for_line;
    if (source == TripSource::constant) return does_not_apply;
    if (count.loops.empty()) return source == TripSource::profile ? does_not_apply : for_all;
    return flow::answers_to(flow::demangled(function.symbol), count.loops) ? for_function
                                                                           : does_not_apply;
  };
  const auto best = std::ranges::max_element(given, {}, rank);
  return best == given.end() || rank(*best) == does_not_apply ? nullptr : &*best;
}

}  // namespace

TripCount parse_trip_count(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  TripCount count{.loops = equals == std::string::npos ? "" : text.substr(0, equals)};
  const char* const end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + (equals + 1), end, count.iterations);
  const bool is_in_range = count.iterations >= 1 && count.iterations <= most_trips;
  if (parsed.ptr != end || !is_in_range)
    throw UsageFailure(fmt::format(
        "--trip-count {}: it takes N, FUNCTION=N or FILE:LINE=N, with N from 1 to 1e12", text));
  return count;
}

const char* to_string(TripSource source) {
  constexpr std::array names = {"assumed", "profile", "constant", "user", "endless"};
  return names[static_cast<std::size_t>(source)];
}

double counted_trips(const Loop& loop, const flow::Function& function) {
  double entries = loop.contains(0) ? function.entry_count : 0;
  for (const BlockIndex block : loop.blocks)
    entries += flow::count_entering(function.graph, loop, block);
  return entries > 0 ? std::max(function.blocks[loop.header].count / entries, 1.0) : 1;
}

std::vector<Trips> find_trips(const LoopNest& nest, const flow::Function& function,
                              const flow::Module& module, std::span<const TripCount> given) {
  std::vector<Trips> all;
  for (const Loop& loop : nest.loops) {
    Trips& trips = all.emplace_back(own_trips(loop, function));
    if (const TripCount* count = given_for(loop, trips.source, function, module, given))
      trips = {trips_for(count->iterations, loop), TripSource::user, true, count};
  }
  return all;
}

}  // namespace cyclecast::estimate
