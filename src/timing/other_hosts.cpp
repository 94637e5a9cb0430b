// Replaces the harness on hosts that cannot run x86-64 code.
#include "support/error.h"
#include "timing/machine.h"
#include "timing/measure.h"

namespace cyclecast::timing {

std::vector<Measurement> measure(std::span<const Bytes> /*blocks*/, const Options& /*options*/) {
  fail("timing blocks needs an x86-64 CPU; on this one they can only be predicted");
}

Machine host_machine() { return {}; }

bool store_bypass_is_disabled() { return false; }

}  // namespace cyclecast::timing
