#pragma once

#include <span>
#include <string>
#include <vector>

#include "x86/features.h"

namespace cyclecast::x86 {

struct Host {
  /// LLVM's name of the CPU or, for one that is not known, such as "amd-family27-model2".
  /// It is "x86-64-v4" on a host that is not x86-64.
  std::string name;
  /// `name` where that is known, and else what nearest_cpu gives.
  std::string nearest;
  /// What the CPU has and the operating system has enabled.
  Features features;
  /// On a hybrid chip, the numbers of the allowed CPUs whose kind of core the rest describes. Those
  /// are the performance cores, unless the process may run on none. Otherwise it is empty.
  std::vector<int> cpus;
};

const Host& host();

/// One logical CPU of a hybrid chip.
struct HybridCpu {
  int number;
  bool is_efficient;
  unsigned design;  ///< Intel's "native model ID", which tells its efficiency cores apart.
};

/// Narrows `chip` to the best kind of core among `allowed`.
Host on_one_kind_of_core(Host chip, bool amd, std::span<const HybridCpu> allowed);

/// LLVM's name for what cpuid reports, or nothing.
std::string_view cpu_name(bool amd, unsigned family, unsigned model, const Features& features);

/// Whether cpuid's numbers are those that a hypervisor makes up to hide the real CPU.
bool is_generic_virtual_cpu(unsigned family, unsigned model, bool is_guest);

/// The known CPU that an unknown one with these features is most likely to resemble.
std::string_view nearest_cpu(bool amd, const Features& features);

}  // namespace cyclecast::x86
