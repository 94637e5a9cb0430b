#include "calibration/host/probes/form_probes.h"

#include "calibration/host/probes/code.h"

namespace cyclecast::training {
namespace {

using timing::Probe;

/// x87 code overflows its stack or meets denormals in a probe. A masked move whose mask is empty
/// takes an assist, and a store that bypasses the cache waits for memory.
bool is_readable(const timing::Pattern& pattern) {
  const std::string_view name = x86::forms()[pattern.form].name;
  return pattern.decoded.info.meta.isa_ext != ZYDIS_ISA_EXT_X87 && !name.starts_with("fisttp") &&
         name.find("maskmov") == name.npos &&
         (name.find("movnt") == name.npos || name.find("movntdqa") != name.npos);
}

}  // namespace

std::vector<FormProbes> form_probes(const x86::Features& features) {
  std::vector<FormProbes> all;
  x86::Decoder decoder;
  for (const timing::Pattern& pattern : timing::timeable_forms(features)) {
    FormProbes& form = all.emplace_back(pattern.form, std::make_shared<timing::Pattern>(pattern));
    x86::decode_plainly(from_hex(x86::forms()[pattern.form].sample), form.sample);
    form.probes = timing::probes_for(pattern);
    // The encoder refuses some registers for some forms, or takes a shorter form for them.
    std::erase_if(form.probes, [&](const Probe& probe) {
      const auto block = decoder.decode(probe.bytes);
      return !block ||
             std::ranges::count(*block, form.form, &x86::Instruction::form) < probe.copies;
    });
    form.is_readable = is_readable(pattern);
    if (form.probes.empty() || form.probes[0].kind != Probe::throughput)
      all.pop_back();
    else if (!form.sample.has(x86::hidden_address | x86::pushes | x86::pops | x86::may_keep_flags))
      form.throughput_loop = as_loop(repeated(form.probes[0].bytes, probes_in_loop));
  }
  return all;
}

std::vector<Bytes> blocks_of(std::span<const FormProbes> forms) {
  std::vector<Bytes> blocks;
  for (const FormProbes& form : forms)
    for (const Probe& probe : form.probes)
      if (form.is_readable) blocks.push_back(probe.bytes);
  return blocks;
}

std::optional<float> throughput_of(const FormProbes& form, const Clock& clock) {
  const Probe& probe = form.probes.front();
  const float cycles =
      std::min(clock.cycles(probe.bytes).value_or(INFINITY),
               clock.cycles(form.throughput_loop).value_or(INFINITY) / probes_in_loop);
  return std::isinf(cycles) ? std::nullopt : std::optional(cycles / probe.copies);
}

}  // namespace cyclecast::training
