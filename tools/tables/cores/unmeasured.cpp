// Old cores that have no published measurements, but tables of their own in LLVM.
#include "tables/cores/families.h"
#include "tables/cores/plain_core.h"

namespace cyclecast::tables {

void add_unmeasured(Cores& cores) {
  const auto add = [&](Core core, float width, float window) {
    make_plain(core, estimate, width, window);
    cores.push_back(core);
  };
  // Bonnell runs in order, which a scheduler of two pairs imitates. Its window is its pipeline.
  add({.name = "bonnell", .title = "Bonnell", .renamer = core_named(cores, "airmont").renamer}, 2,
      32);
  cores.back().set(estimate, {{&P::scheduler_size, 4}, {&P::schedule_delay, 1}});
  const Renamer of_amd = {.eliminates_gpr_moves = false};
  add({.name = "btver2", .title = "Jaguar", .is_amd = true, .renamer = of_amd}, 2, 64);
  add({.name = "bdver2",
       .title = "Piledriver",
       .nearest_to = {"bdver1", "bdver3"},
       .is_amd = true,
       .renamer = of_amd},
      4, 128);
}

}  // namespace cyclecast::tables
