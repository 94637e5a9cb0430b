// The part of the extractor that calls LLVM.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cost/model/port_sets.h"
#include "support/hex.h"

namespace cyclecast::tables {

/// One instruction, as LLVM's model of a CPU has it.
struct Schedule {
  unsigned micro_ops;
  unsigned latency;
  unsigned read_advance;  ///< How much later than its address a register source is needed.
  std::vector<std::pair<cost::PortSet, float>> uses;
};

struct LlvmCpu {
  std::string name;
  const void* model;  ///< The same for CPUs that share a scheduling model. Null for none.
  std::vector<std::string> features;
};

/// Every 64-bit CPU, sorted by name.
std::vector<LlvmCpu> llvm_cpus();

class SchedulingModel {
 public:
  explicit SchedulingModel(std::string_view cpu);
  ~SchedulingModel();

  /// Without the CPU's prefix: "p0" for SKLPort0, "ALU1" for Zn3ALU1.
  const std::vector<std::string>& port_names() const;

  /// Nothing if LLVM cannot decode the instruction or has no schedule for it.
  std::optional<Schedule> schedule(ByteView instruction) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cyclecast::tables
