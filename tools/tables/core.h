// What no table of instructions says about a core: its front end, its renamer, its ports and its
// memory pipeline. Each file under cores/ describes one family, with a source for each number.
#pragma once

#include <string_view>
#include <vector>

#include "cost/model/cpu_model.h"
#include "tables/cores/sources.h"
#include "tables/measured/draft.h"
#include "tables/measured/measurement.h"

namespace cyclecast::tables {

using Names = std::vector<std::string_view>;
/// This keeps the lists of parameters short.
using P = cost::Parameters;

/// The ports of each kind of unit, separated by spaces. A form that is measured to be slower than
/// all of them allow gets the first few.
struct Ports {
  std::string_view alu, shift, multiply, branch, divide;
  std::string_view vector_alu, vector_shift, vector_multiply, shuffle;
  std::string_view fp_add, fp_multiply, fp_divide, convert, to_integer;
  std::string_view load, vector_load, widest_load;
  std::string_view store_address, vector_store_address;
  std::string_view indexed_store_address;  ///< Empty if any port can add an index.
  std::string_view store_data, vector_store_data;
  /// Anything wider than these is done in parts.
  unsigned vector_bits = 512, load_bits = 512, store_bits = 512;
  std::string_view closed_by_512;  ///< It takes no vector work beside 512-bit work.

  bool operator==(const Ports&) const = default;
};

struct Renamer {
  bool eliminates_zeroing = true;
  bool eliminates_gpr_moves = true;
  bool eliminates_vector_moves = true;
  bool eliminates_zero_extension = false;
  Names additions;          ///< The starts of the names of the forms whose constant it adds.
  Names false_dependences;  ///< The starts of the mnemonics that wait for their destination.
};

struct Core {
  void set(const Source& source, std::initializer_list<std::pair<float P::*, float>> values);
  /// Sets the cycles from a store to a load of its data, for a core that does not rename memory.
  void set_forwarding(const Source& source, float integer, float vector, float failed);
  /// Gives the model, which must already have its ports, these parameters and their labels.
  void describe(cost::CpuModel& model) const;

  std::string_view name;   ///< Its model's, which is also a name for a CPU.
  std::string_view title;  ///< The vendor's name for the design.
  Names cpus;              ///< LLVM's names of other CPUs that have this core.
  Names nearest_to;        ///< LLVM's names of CPUs that have no measurements, and borrow these.
  /// If LLVM lacks `name`, the CPU whose features and tables are used instead.
  std::string_view llvm_cpu;
  /// A file of measurements, without ".csv.xz". Without one, the core has only LLVM's tables.
  std::string_view measurements;
  /// A close relative's file, whose latencies of vector forms are taken where they are shorter.
  std::string_view vector_chains;
  /// An earlier core in the list, from which forms with no measurement are inferred.
  std::string_view sibling;
  /// If the measurements are those of another core, and were adapted to this one, that core.
  std::string_view adapted_from;
  /// The microcode that the measurements were taken with, where updates change the costs.
  std::string_view microcode;
  std::string_view fitted_like;  ///< The core whose file under models/fitted applies, if any.
  /// Fixes a published row that another source shows to be misleading.
  void (*correct)(const Sample&, Measurement&) = nullptr;
  /// Changes a finished cost where timed loops show what no table does.
  void (*amend)(const Sample&, Draft&) = nullptr;
  bool is_amd = false;
  cost::Parameters parameters;
  cost::ParameterLayers parameter_layers;
  float vector_load_latency = 0;  ///< For up to 128 bits.
  float wide_load_latency = 0;
  Ports ports;
  Renamer renamer;
};

using Cores = std::vector<Core>;

/// Every core, each after its sibling.
Cores all_cores();

/// The core with this name, which must be there.
const Core& core_named(const Cores& cores, std::string_view name);

/// `core` as the start of a successor: the same hardware, under new names and with new data. What
/// was measured on `core` is only inferred for the successor.
Core successor_of(const Core& core, std::string_view name, std::string_view title,
                  std::string_view measurements);

}  // namespace cyclecast::tables
