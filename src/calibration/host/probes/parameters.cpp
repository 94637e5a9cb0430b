// The blocks rely on the harness's starting values: every register and word of memory is a pointer
// to the start of a cache line, unless it serves as an index or a count.
#include "calibration/host/probes/parameters.h"

#include <fmt/core.h>

#include <bit>

#include "calibration/host/probes/code.h"
#include "calibration/host/probes/reader.h"
#include "x86/forms.h"

namespace cyclecast::training {
namespace {

using cost::CpuModel;
using P = cost::Parameters;

/// A probe is explained if no block of it has a larger error.
constexpr float largest_error = 0.1;
/// Values whose errors differ by less than this are as good as each other.
constexpr float noise = 0.012;

struct Unknown {
  float P::* member;
  std::vector<float> values;
};

struct ParameterProbe {
  std::vector<Unknown> unknowns;
  std::vector<Bytes> blocks;
};
using ParameterProbes = std::vector<ParameterProbe>;

Unknown from_to(float P::* member, float least, float most, float step = 1) {
  Unknown unknown{member};
  for (int i = 0; least + step * i <= most; ++i) unknown.values.push_back(least + step * i);
  return unknown;
}

Unknown on_or_off(float P::* member) { return {member, {0, 1}}; }

/// Returns the statements once for each number, which takes the place of `{0}`.
Bytes for_each(std::string_view statements, std::initializer_list<int> numbers) {
  Bytes block;
  for (const int number : numbers)
    block = block + code(fmt::format(fmt::runtime(statements), number));
  return block;
}

/// Returns a loop that is limited by its rename slots alone, and is too long for their rounding to
/// matter.
Bytes among_fillers(std::string_view statements, std::size_t count = 8) {
  return as_loop(repeated(code(statements) + in_turn(fillers(), count), 12));
}

void add_front_end(ParameterProbes& probes) {
  const Bytes nop = fillers()[0];
  // A loop's counter is a chain of one cycle, which would hide a quicker jump.
  probes.push_back({{{&P::taken_branch, {1, 1.5, 2, 3}}}, {as_loop({}), as_loop(nop)}});
  ParameterProbe& rounding = probes.emplace_back();
  // The op cache ends a row at each loop's jump, and the loop buffer does not.
  rounding.unknowns = {{&P::loop_buffer_size, {0, 64}},
                       from_to(&P::loop_rounding, 0, 1, 0.25),
                       {&P::op_cache_width, {6, 8, 12}},
                       {&P::long_loop_share, {0.5, 1}}};
  for (const int count : {6, 7, 8, 9, 10, 12, 13, 14, 15, 16, 18, 20})
    rounding.blocks.push_back(as_loop(in_turn(fillers(), count)));
  // The padding keeps the jumps apart, since a predictor follows only a few in each cache line.
  probes.push_back(
      {{from_to(&P::inner_taken_branch, 0.5, 4, 0.25)},
       {as_loop(repeated(code(".byte 0xeb, 0; movabs r8, 1; nop dword ptr [rax + 1]"), 7))}});
  // The harness points each call at a function that only returns.
  const Bytes call = code(".byte 0xe8, 0, 1, 0, 0; movabs r8, 1");
  probes.push_back({{from_to(&P::call_and_return, 0, 8, 0.25)},
                    {as_loop(repeated(call, 4)), as_loop(repeated(call, 6))}});
  probes.push_back({{from_to(&P::wide_constant_slots, 0, 2, 0.5)},
                    {for_each("movabs r{}, 0x123456789abcdef", {8, 9, 10, 11})}});

  // No op cache holds these loops, and they fit the instruction cache.
  const Bytes five_short =
      code("xor r8d, r8d; xchg ax, ax; xor edx, edx; xchg ax, ax; xor eax, eax");
  probes.push_back({{{&P::decode_width, {2, 3, 4, 5, 6, 8}},
                     {&P::predecode_width, {5, 6, 8}},
                     {&P::fetch_bytes, {16, 32}}},
                    {as_loop(repeated(five_short, 2600))}});
  probes.push_back({{from_to(&P::length_prefix_stall, 0, 8)},
                    {as_loop(repeated(five_short + code("test si, 0x1234"), 1900))}});
}

void add_renamer(ParameterProbes& probes) {
  // The bytes are jz, js and jo to the next instruction. The harness keeps them from being taken.
  probes.push_back({{on_or_off(&P::fuses_compares)}, {among_fillers("cmp r8, r9; .byte 0x74, 0")}});
  probes.push_back({{on_or_off(&P::fuses_counts)}, {among_fillers("and r8, r8; .byte 0x74, 0")}});
  probes.push_back(
      {{on_or_off(&P::fuses_any_condition)}, {among_fillers("cmp r8, r9; .byte 0x70, 0")}});
  probes.push_back({{on_or_off(&P::fuses_logic)}, {among_fillers("or r8, r9; .byte 0x74, 0")}});
  probes.push_back({{on_or_off(&P::fuses_moves)},
                    {among_fillers("mov r8, rsi; add r8, rdi; mov r9, rsi; sub r9, rdi")}});
  probes.push_back({{on_or_off(&P::indexed_store_slots)}, {among_fillers("mov [rsi + rdi], eax")}});
  probes.push_back(
      {{on_or_off(&P::indexed_two_operand_slots)}, {among_fillers("add r8, [rsi + rdi]")}});
  probes.push_back({{from_to(&P::indexed_three_operand_slots, 0, 2, 0.5)},
                    {among_fillers("vpor xmm1, xmm2, [rsi + rdi]", 5),
                     among_fillers("vpor xmm1, xmm2, [rsi + rdi]", 6)}});
  probes.push_back({{on_or_off(&P::stack_sync_slots)},
                    {among_fillers("push rax; mov r8, rsp; pop r9; mov r10, rsp", 12)}});

  probes.push_back(
      {{on_or_off(&P::limits_dispatch)},
       {as_loop(repeated(for_each("mov r8, [rsi + {}]", {0, 8, 16, 24}), 12) +
                in_turn(fillers(), 96)),
        as_loop(repeated(for_each("rol r{}, 3", {8, 9, 10, 11}), 6) + in_turn(fillers(), 96))}});

  ParameterProbe& sums = probes.emplace_back();
  sums.unknowns = {{&P::renamed_sum_limit, {0, 128, 256, 512, 1024, 2048, 4096}}};
  for (const int constant : {1, 100, 200, 400, 800, 1600})
    sums.blocks.push_back(for_each("add r8, {}", {constant}));
  probes.push_back({{from_to(&P::renamed_count_delay, 0, 4)},
                    {code("mov r9, 1") + repeated(code("shlx r8, r8, r9"), 8)}});
  probes.push_back({{on_or_off(&P::simple_adc_zero)}, {code("adc r8, 0")}});
  probes.push_back({{on_or_off(&P::shifts_read_flags)},
                    {code("imul r9, r9; imul r9, r9; mov r8, rsi; shl r8, cl; mov r9d, 0; "
                          "adc r9, rdi")}});
  probes.push_back({{from_to(&P::fence_delay, 0, 80)},
                    {code("imul r8, r8; lfence"), code("imul r8, r8; imul r8, r8; lfence")}});
}

void add_vector_units(ParameterProbes& probes) {
  // The delay can differ from port to port, so its mean need not be whole.
  probes.push_back(
      {{from_to(&P::bypass, 0, 3, 0.25)}, {code("paddd xmm1, xmm2; mulps xmm1, xmm2")}});
  probes.push_back(
      {{from_to(&P::adder_bypass, 0, 3)}, {code("addps xmm1, xmm2; mulps xmm1, xmm2")}});
  probes.push_back({{from_to(&P::sse_transition, 0, 400, 5)},
                    {code("vaddps ymm0, ymm1, ymm2; addps xmm3, xmm4")}});
  probes.push_back({{on_or_off(&P::sse_merges_upper)},
                    {code("vaddps ymm0, ymm1, ymm2; pshufd xmm3, xmm4, 0; mulps xmm3, xmm3; "
                          "mulps xmm3, xmm3")}});
  // A gather that waits for retirement cannot overlap with the work on the last one's result.
  const Bytes gather = code(
      "vpcmpeqd ymm1, ymm1, ymm1; vpxor xmm0, xmm0, xmm0; vpxor xmm2, xmm2, xmm2; "
      "vpgatherdd ymm0, [rsi + 4 * ymm2], ymm1");
  probes.push_back(
      {{from_to(&P::gather_delay, 0, 40)},
       {gather, gather + code("vmovd eax, xmm0") + repeated(code("imul eax, eax"), 8)}});
}

void add_loads_and_stores(ParameterProbes& probes) {
  probes.push_back({{on_or_off(&P::pointer_chase_saving)}, {code("mov r8, [r8]")}});
  probes.push_back({{from_to(&P::indexed_load_latency, 0, 3)},
                    {code("mov r8, [rsi + 8 * r8 + 8]; and r8d, 0")}});
  probes.push_back({{on_or_off(&P::plain_sum_saving)}, {code("mov r8, [rsi + r8]; and r8d, 0")}});
  const auto crossing_load = [](int offset) {
    return for_each("mov r8, [rsi + r8 + {}]; and r8d, 0", {offset});
  };
  probes.push_back({{from_to(&P::split_load_latency, 0, 16)}, {crossing_load(60)}});
  probes.push_back({{{&P::load_chunk, {16, 32, 64}}}, {crossing_load(12), crossing_load(28)}});

  probes.push_back({{{&P::same_bank_load, {0, 0.5, 1}}}, {for_each("mov r{}, [rsi]", {8, 9, 10})}});

  const auto stores = [](std::initializer_list<int> offsets) {
    return for_each("mov [rsi + {}], rdi", offsets);
  };
  probes.push_back({{from_to(&P::other_chunk_store, 0.25, 2, 0.25)},
                    {stores({0, 64}), stores({0, 64, 128, 192})}});
  probes.push_back(
      {{from_to(&P::same_chunk_store, 0, 2, 0.25)}, {stores({0, 8}), stores({0, 8, 64, 72})}});
  probes.push_back({{{&P::store_chunk, {16, 32, 64}}}, {stores({0, 16}), stores({0, 32})}});
  probes.push_back(
      {{from_to(&P::split_store, 0, 10, 0.25)},
       {stores({60}), stores({60, 188}), for_each("movups [rsi + {}], xmm1", {56, 184})}});
  probes.push_back(
      {{from_to(&P::narrow_store_interval, 0, 10)}, {for_each("mov [rsi + {}], dil", {0, 64})}});
}

void add_forwarding(ParameterProbes& probes) {
  const auto latency = [](float P::* member) { return from_to(member, 0, 16, 0.5); };
  // A multiplication in the chain keeps a latency of 0 from hiding behind a throughput.
  const auto chain = [](std::string_view statements) {
    return code(statements) + code("imul r8, r8");
  };
  probes.push_back({{latency(&P::integer_forwarding)},
                    {chain("mov [rsi], r8w; movzx r8d, word ptr [rsi]"),
                     chain("mov [rsi], r8; mov r8d, [rsi + 4]")}});
  probes.push_back({{latency(&P::vector_forwarding)},
                    {code("movups [rsi], xmm1; movups xmm1, [rsi]"),
                     code("vmovups [rsi], ymm1; vmovups ymm1, [rsi]")}});
  // Where memory is renamed by a predictor, these loops disagree, and the fit to blocks decides.
  const auto loops_through = [&](std::string_view place) {
    const auto with = [&](std::string_view text) { return fmt::format(fmt::runtime(text), place); };
    const Bytes pair = chain(with("mov [{0}], r8; mov r8, [{0}]"));
    return std::vector{as_loop(pair), as_loop(repeated(pair, 4)),
                       as_loop(code(with("mov r8, [{0}]; imul r8, r8; mov [{0}], r8")))};
  };
  probes.push_back({{latency(&P::stack_forwarding)}, loops_through("rsp + 8")});
  probes.push_back({{latency(&P::loop_forwarding)}, loops_through("rsi")});
  probes.push_back({{latency(&P::unrolled_forwarding)}, {chain("mov [rsi], r8; mov r8, [rsi]")}});
  probes.push_back({{on_or_off(&P::renames_updates)}, {code("add [rsi], r8")}});
  probes.push_back({{on_or_off(&P::renames_operands)},
                    {as_loop(chain("mov [rsp + 8], r8; mov r8, rdi; add r8, [rsp + 8]"))}});
  ParameterProbe& reach = probes.emplace_back();
  reach.unknowns = {{&P::renamed_stores, {8, 16, 32, 64}}};
  for (const int later_stores : {12, 24, 40})
    reach.blocks.push_back(
        as_loop(code("mov [rsp + 8], r8") + repeated(code("mov [rsp + 16], rdi"), later_stores) +
                code("mov r8, [rsp + 8]") + repeated(code("imul r8, r8"), later_stores / 3)));
  probes.push_back(
      {{on_or_off(&P::renames_indexed)}, {chain("mov [rsi + rdi], r8; mov r8, [rsi + rdi]")}});
  probes.push_back(
      {{on_or_off(&P::renames_narrow)}, {chain("mov [rsi], r8b; movzx r8d, byte ptr [rsi]")}});
  probes.push_back(
      {{from_to(&P::forwarding_interval, 0, 4, 0.25)},
       {for_each("movups [rsi + {0}], xmm1; movups xmm2, [rsi + {0}]", {0, 16, 32, 48})}});
  probes.push_back(
      {{from_to(&P::failed_forwarding, 4, 40), from_to(&P::failed_forwarding_interval, 0, 40)},
       {chain("mov [rsi], r8d; mov r8, [rsi]"),
        for_each("mov [rsi + {0}], edi; mov r8, [rsi + {0}]", {0, 16, 32, 48})}});
  probes.push_back({{on_or_off(&P::forwards_from_inside)},
                    {chain("mov [rsi], r8; movzx r8d, word ptr [rsi + 2]")}});
}

/// A probe may rely on those before it.
const ParameterProbes& all_probes() {
  static const ParameterProbes probes = [] {
    ParameterProbes all;
    for (const auto add :
         {add_front_end, add_renamer, add_vector_units, add_loads_and_stores, add_forwarding})
      add(all);
    return all;
  }();
  return probes;
}

/// A value for each of a probe's unknowns.
using Choice = std::vector<float>;

/// Lists every choice. The first is nearest to what the model has, and so on for each unknown.
std::vector<Choice> choices_for(const ParameterProbe& probe, const P& present) {
  std::vector<Choice> choices = {{}};
  for (auto [member, values] : probe.unknowns) {
    const float old = present.*member;
    if (old >= values.front() && std::ranges::count(values, old) == 0) values.push_back(old);
    std::ranges::stable_sort(values, {}, [&](float value) { return std::abs(value - old); });
    std::vector<Choice> longer;
    for (const Choice& choice : choices)
      for (const float value : values) longer.emplace_back(choice).push_back(value);
    choices = std::move(longer);
  }
  return choices;
}

void read(const ParameterProbe& probe, CpuModel& cpu, Reader& reader) {
  const Examples examples = reader.timed(probe.blocks);
  if (examples.empty()) return;
  const P before = cpu.parameters;
  const std::vector<Choice> choices = choices_for(probe, before);
  std::map<Choice, float> mean_errors;
  std::map<Choice, float> worst_errors;
  for (const Choice& choice : choices) {
    for (std::size_t i = 0; i < choice.size(); ++i)
      cpu.parameters.*probe.unknowns[i].member = choice[i];
    for (const Example& example : examples) {
      const float error = reader.error(example);
      mean_errors[choice] += error / examples.size();
      worst_errors[choice] = std::max(worst_errors[choice], error);
    }
  }
  cpu.parameters = before;
  Choice best = std::ranges::min(choices, {}, [&](const Choice& choice) {
    return std::round(mean_errors[choice] / (noise / 10));
  });
  if (mean_errors[choices.front()] < mean_errors[best] + noise) best = choices.front();

  for (std::size_t i = 0; i < best.size(); ++i) {
    const auto is_worse = [&](float value) {
      Choice other = best;
      other[i] = value;
      return mean_errors[other] > mean_errors[best] + 3 * noise;
    };
    const bool matters = std::ranges::any_of(probe.unknowns[i].values, is_worse);
    if (matters || best[i] != choices.front()[i])
      set_parameter(
          cpu, probe.unknowns[i].member, best[i],
          matters && worst_errors[best] <= largest_error ? Layer::measured : Layer::inferred);
  }
}

Bytes split_loads() { return code("mov r8, [rsi + 60]; mov r9, [rsi + 188]"); }

/// A load that crosses a line takes further turns on the load ports.
void read_split_loads(CpuModel& cpu, const Clock& clock) {
  const std::optional<float> cycles = clock.cycles(split_loads());
  cost::PortUses uses = cpu.cost(cpu.row_of(cost::ExtraWork::split_load)).uses;
  if (!cycles || uses[0].cycles == 0) return;
  const float turns = *cycles / 2 * std::popcount(cpu.port_sets()[uses[0].group]);
  uses[0].cycles = std::max(std::round(turns) - 1, 1.0F);
  cpu.assign(cost::ExtraWork::split_load, uses);
}

template <class Change>
void change_forms(CpuModel& cpu, std::initializer_list<std::string_view> names, Change change) {
  for (const std::string_view name : names) {
    const x86::FormId form = x86::find_form(name).value();
    if (cpu.row_of(form) == CpuModel::no_row) continue;
    cost::FormCost cost = cpu.cost(cpu.row_of(form));
    change(cost);
    set_cost(cpu, form, cost);
  }
}

/// A mechanism that the model's core lacks has no form that shows it, so a parameter alone could
/// not turn it on.
void offer_mechanisms(CpuModel& cpu, Clock& clock) {
  const Bytes addition = code("add r8, 1");
  clock.time({&addition, 1}, Clock::typical);
  if (const std::optional<float> cycles = clock.cycles(addition))
    change_forms(cpu,
                 {"add r64, imm8", "add r64, imm32", "add rax, imm32", "sub r64, imm8",
                  "sub r64, imm32", "sub rax, imm32", "inc r64", "dec r64", "lea r64, [b+d]"},
                 [&](cost::FormCost& cost) {
                   cost.idiom = *cycles < 0.7F ? cost::Idiom::addition : cost::Idiom::none;
                 });
  change_forms(cpu, {"addps xmm, xmm"},
               [](cost::FormCost& cost) { cost.domain = cost::Domain::adder; });
}

}  // namespace

void probe_basics(CpuModel& cpu, Clock& clock) {
  // One of these avoids each core's other limits: no ports, no nops, or several kinds of port.
  std::vector<Bytes> wide = {
      in_turn(fillers(), 24), for_each("xor r{0}d, r{0}d", {8, 9, 10, 11}),
      for_each("lea r{0}d, [rsi + 8]; movaps xmm{0}, [rsi]; xor edx, edx; pxor xmm1, xmm1",
               {8, 9})};
  // Zen 5 delivers straight code at its whole width, but not a long loop.
  for (const Bytes& block : std::exchange(wide, {})) {
    wide.push_back(repeated(block, 600 / block.size()));
    wide.push_back(as_loop(wide.back()));
  }
  const Bytes load = code("mov r8, [r8]; and r8, -64");
  clock.time(wide, Clock::typical);
  clock.time({&load, 1}, Clock::typical);

  float rate = 0;
  for (const Example& example : Reader(cpu, clock).timed(wide))
    rate = std::max(rate, (example.block.size() - 1) / example.cycles);
  if (rate > 0) {
    set_parameter(cpu, &P::rename_width, std::floor(rate + 0.7F));
    // What feeds the renamer, and what follows it, must keep up with it.
    for (const auto member : {&P::op_cache_width, &P::retire_width})
      if (const float width = cpu.parameters.*member;
          width > 0 && width < cpu.parameters.rename_width)
        set_parameter(cpu, member, cpu.parameters.rename_width, Layer::inferred);
  }
  if (const std::optional<float> cycles = clock.cycles(load)) {
    const float latency = std::round(*cycles) - 1;
    if (latency != cpu.parameters.load_latency) cpu.assume_load_latency(latency);
    set_parameter(cpu, &P::load_latency, latency);
  }
  // The harness repeats straight code, so it comes from the op cache wherever there is one.
  if (cpu.parameters.op_cache_size > 0) set_parameter(cpu, &P::unrolled_from_op_cache, 1);
  offer_mechanisms(cpu, clock);
}

std::vector<Bytes> parameter_probes() {
  std::vector<Bytes> blocks = {split_loads()};
  for (const ParameterProbe& probe : all_probes())
    blocks.insert(blocks.end(), probe.blocks.begin(), probe.blocks.end());
  return blocks;
}

void read_parameters(CpuModel& cpu, const Clock& clock) {
  Reader reader(cpu, clock);
  for (const ParameterProbe& probe : all_probes()) read(probe, cpu, reader);
  read_split_loads(cpu, clock);
}

}  // namespace cyclecast::training
