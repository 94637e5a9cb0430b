// The time of a load in a random chain, against the number of lines in the chain, is a staircase.
// Each step is a cache: its height is the latency, and its end the size. The same chain with each
// line on a page of its own takes longer by the TLBs' staircase.
#include "calibration/host/probes/hierarchy.h"

#include "calibration/host/probes/reader.h"

namespace cyclecast::training {
namespace {

using P = cost::Parameters;
using timing::Spread;

constexpr std::size_t lines_per_kilobyte = 16;
constexpr std::size_t most_lines = std::size_t{256} * 1024 * lines_per_kilobyte;
constexpr std::size_t most_pages = 16384;
/// Up to here a chain is quick to make, so there are more sizes, and more tries of each.
constexpr std::size_t few_lines = std::size_t{8} * 1024 * lines_per_kilobyte;

struct Point {
  std::size_t count;
  double cycles;
  double least;
};

struct Stair {
  double cycles;
  std::size_t end;  ///< The largest count that is still on it.
};

std::vector<Point> time_chains(const timing::Machine& machine, std::size_t least, std::size_t most,
                               Spread spread) {
  std::vector<Point> points;
  for (std::size_t power = least; power <= most; power *= 2)
    for (std::size_t quarters = 4; quarters < 8; quarters += power < few_lines ? 1 : 2)
      if (power * quarters / 4 <= most) points.push_back({power * quarters / 4});
  // Another thread often takes room away, so the least of several passes shows what fits. A change
  // of frequency now and then makes a chain look quick, so the lower quartile gives the latency.
  constexpr int passes = 16;
  std::vector<std::vector<double>> readings(points.size());
  for (int pass = 0; pass < passes; ++pass)
    for (std::size_t i = 0; i < points.size(); ++i)
      if (pass == 0 || points[i].count <= few_lines)
        readings[i].push_back(machine.chase(points[i].count, spread));
  for (std::size_t i = 0; i < points.size(); ++i) {
    std::ranges::sort(readings[i]);
    points[i].cycles = readings[i][readings[i].size() / 4];
    points[i].least = readings[i].front();
  }
  return points;
}

/// A step is at least three points that are nearly level, well above the step before it.
std::vector<Stair> stairs_of(std::span<const Point> points) {
  constexpr double level = 1.12;
  constexpr double least_rise = 1.7;
  std::vector<Stair> stairs;
  for (std::size_t i = 0; i + 2 < points.size(); ++i)
    if (points[i + 2].cycles < level * points[i].cycles &&
        (stairs.empty() || points[i].cycles > least_rise * stairs.back().cycles))
      stairs.push_back({points[i + 1].cycles});
  // Replacement is not quite LRU, so a step ends where a third of the loads miss.
  for (std::size_t i = 0; i < stairs.size(); ++i) {
    const double next = i + 1 < stairs.size() ? stairs[i + 1].cycles : INFINITY;
    for (const Point& point : points)
      if (point.least < (2 * stairs[i].cycles + next) / 3) stairs[i].end = point.count;
  }
  return stairs;
}

void probe_caches(cost::CpuModel& cpu, const timing::Machine& machine) {
  std::vector<Point> points =
      time_chains(machine, 4 * lines_per_kilobyte, most_lines, Spread::packed);
  const double memory = machine.uncached_load();
  set_parameter(cpu, &P::memory_latency, std::round(memory));
  // The largest cache may hold even the longest chain, so memory's own step is added.
  std::erase_if(points, [&](const Point& point) { return point.cycles > 0.8 * memory; });
  points.insert(points.end(), 3, {most_lines, memory, memory});
  const std::vector<Stair> stairs = stairs_of(points);

  constexpr std::array sizes = {&P::l1_kilobytes, &P::l2_kilobytes, &P::l3_kilobytes};
  constexpr std::array latencies = {&P::l2_latency, &P::l3_latency};
  for (std::size_t level = 0; level < sizes.size() && level + 1 < stairs.size(); ++level) {
    set_parameter(cpu, sizes[level], static_cast<float>(stairs[level].end) / lines_per_kilobyte,
                  stairs[level].end < most_lines ? Layer::measured : Layer::inferred);
    if (level > 0) set_parameter(cpu, latencies[level - 1], std::round(stairs[level].cycles));
  }
}

void probe_tlbs(cost::CpuModel& cpu, const timing::Machine& machine) {
  constexpr std::size_t least_pages = 8;
  std::vector<Point> points = time_chains(machine, least_pages, most_pages, Spread::one_per_page);
  const std::vector<Point> packed = time_chains(machine, least_pages, most_pages, Spread::packed);
  // What is left is a load that hits L1, and its translation.
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i].cycles -= packed[i].cycles - packed[0].cycles;
    points[i].least -= packed[i].least - packed[0].least;
  }
  const std::vector<Stair> stairs = stairs_of(points);
  if (stairs.size() < 2) return;
  set_parameter(cpu, &P::tlb_entries, stairs[0].end);
  set_parameter(cpu, &P::l2_tlb_latency, std::round(stairs[1].cycles - stairs[0].cycles));
  if (stairs.size() < 3) return;
  set_parameter(cpu, &P::l2_tlb_entries, stairs[1].end);
  set_parameter(cpu, &P::page_walk_latency, std::round(stairs[2].cycles - stairs[0].cycles));
}

}  // namespace

void probe_hierarchy(cost::CpuModel& cpu, const timing::Machine& machine) {
  probe_caches(cpu, machine);
  probe_tlbs(cpu, machine);
  // A branch that goes either way at random is mispredicted half of the time.
  const double penalty = 2 * (machine.branch(true) - machine.branch(false));
  if (penalty > 1) set_parameter(cpu, &P::misprediction_penalty, std::round(penalty));
}

}  // namespace cyclecast::training
