// The names of CPUs, from models/cpus.tsv, and the host.
#pragma once

#include <string>
#include <vector>

#include "x86/features.h"

namespace cyclecast::cost {

struct Cpu {
  std::string name;
  std::string canonical_name;     ///< Such as "haswell" for the alias "core-avx2".
  std::string_view core;          ///< Its model under models/cores, if that has been measured.
  std::string_view core_title;    ///< Such as "Golden Cove".
  bool borrows_core;              ///< `core` is only the closest match.
  std::string_view adapted_from;  ///< The core whose measurements were adapted to its own, if any.
  std::string_view
      microcode;  ///< The microcode version that was measured, if updates change the costs.
  std::string_view fitted_layer;  ///< Its file under models/fitted. It may be empty.
  std::string_view llvm_table;    ///< Its table under models/llvm.
  std::string_view llvm_model;    ///< The CPU for which LLVM wrote that table.
  bool borrows_llvm_model;        ///< `llvm_model` is a different design.
  std::string_view feature_list;  ///< Joined by '+'. It is empty for a host that is not known.

  bool is_unknown_host() const { return feature_list.empty(); }
  x86::Features features() const;
};

/// Sorted by name.
std::vector<Cpu> all_cpus();

/// "" and "native" are the host. Throws Failure, with the nearest name.
Cpu find_cpu(std::string_view name);

}  // namespace cyclecast::cost
