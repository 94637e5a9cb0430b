// Finds a CPU's model: the user's calibration, or else the shipped one.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cost/model/cpu_model.h"

namespace cyclecast::cost {

inline constexpr std::string_view calibrated_source = "calibrated here";
inline constexpr std::string_view shipped_source = "shipped from measurements";
inline constexpr std::string_view llvm_source = "LLVM's tables, not calibrated";
inline constexpr std::string_view llvm_credit =
    "LLVM 22's x86 scheduling models (Apache-2.0 WITH LLVM-exception)";

/// Every CPU that has a model, sorted by name, without loading any.
std::vector<Identity> known_cpus();

struct KnownCore {
  std::string_view title;
  float measured_share;        ///< Of the forms that it has.
  std::vector<Identity> cpus;  ///< The core's own name comes first.
};

/// Every core, sorted by name. This loads each one's model.
std::vector<KnownCore> known_cores();

/// The best model there is. "" and "native" are the host. Throws Failure for an unknown name, with
/// the nearest known one, and for a damaged calibration.
CpuModel model_for_cpu(std::string_view name);

/// The same without the user's calibration, and so the same on every machine.
CpuModel shipped_model(std::string_view name);

/// The same without what was fitted to blocks. This is where a fit starts.
CpuModel unfitted_model(std::string_view name);

/// The shipped model with a cost for every form, even those that the CPU lacks.
CpuModel whole_model(std::string_view name);

/// The model from LLVM's tables alone, to compare with.
CpuModel llvm_model(std::string_view name);

/// Where `calibrate` keeps this CPU's model, in the user's XDG data folder.
std::string calibration_path(std::string_view cpu);

}  // namespace cyclecast::cost
