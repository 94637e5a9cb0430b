// assemble(), measure() and measure_many().
#include <cyclecast/lab.hpp>

#include <algorithm>

#include "bindings.h"

namespace cyclecast::python {
namespace {

nb::bytes assemble_text(std::string_view text) {
  const Bytes code = [&] {
    const nb::gil_scoped_release unlocked;
    return value_of(assemble(text));
  }();
  return nb::bytes(code.data(), code.size());
}

Measurement measure_code(const Code& code, const std::vector<std::string>& settings,
                         double patience) {
  const nb::gil_scoped_release unlocked;
  return value_of(measure(code.bytes, {settings, patience}));
}

std::vector<std::optional<Measurement>> measure_codes(const std::vector<Code>& codes,
                                                      const std::vector<std::string>& settings,
                                                      double patience) {
  const nb::gil_scoped_release unlocked;
  std::vector<ByteView> blocks;
  blocks.reserve(codes.size());
  for (const Code& code : codes) blocks.push_back(code.bytes);
  const auto results = measure_many(blocks, {settings, patience});
  std::vector<std::optional<Measurement>> timed(results.size());
  for (std::size_t i = 0; i < results.size(); ++i)
    if (results[i]) timed[i] = *results[i];
  // A bad setting, or a host that cannot time, fails every block.
  if (!timed.empty() && std::ranges::none_of(timed, &std::optional<Measurement>::has_value))
    throw Failure(results.front().error());
  return timed;
}

}  // namespace

void bind_lab(nb::module_& module) {
  nb::class_<Measurement>(module, "Measurement", "A block's timing on this CPU.")
      .def_ro("cycles", &Measurement::cycles, "Core cycles per iteration.")
      .def_ro("spread", &Measurement::spread,
              "The samples' mean deviation from cycles, as a fraction of it.")
      .def_prop_ro(
          "mode", [](const Measurement& timed) { return to_string(timed.mode); },
          "'loop', 'call' or 'unrolled'.")
      .def_ro("is_clean", &Measurement::is_clean, "The core was quiet, and the samples agree.")
      .def_ro("notes", &Measurement::notes,
              "What the harness changed to make the block safe to repeat.")
      .def("__repr__", [](const Measurement& timed) {
        return fmt::format("Measurement(cycles={:.2f}, spread={:.3f}, is_clean={})", timed.cycles,
                           timed.spread, timed.is_clean ? "True" : "False");
      });
  module.def("assemble", &assemble_text, "text"_a,
             "Returns the machine code of Intel, AT&T, NASM or MASM assembly, or of a listing.");
  module.def("measure", &measure_code, "code"_a, nb::kw_only(),
             "settings"_a = std::vector<std::string>(),
             "patience"_a = MeasureOptions().patience_seconds,
             "Times the code on this CPU, in a sandbox.\n\n"
             "Each setting is a value, as 'rcx=64', or a place in a cache line, as 'rdi=+48'.\n"
             "patience is how many seconds to wait for a noisy machine to become quiet.");
  module.def("measure_many", &measure_codes, "blocks"_a, nb::kw_only(),
             "settings"_a = std::vector<std::string>(),
             "patience"_a = MeasureOptions().patience_seconds,
             "Times the blocks against each other, in turns. A block that cannot be timed gives\n"
             "None, and measure says why. If none can be, this raises Error.");
}

}  // namespace cyclecast::python
