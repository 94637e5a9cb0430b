// Each probe must recover what is planted in a simulated CPU, from a model that has other values.
#include <bit>

#include "calibration/host/probes/capacities.h"
#include "calibration/host/probes/code.h"
#include "calibration/host/probes/form_costs.h"
#include "calibration/host/probes/form_ports.h"
#include "calibration/host/probes/hierarchy.h"
#include "calibration/host/probes/parameters.h"
#include "cost/model/model_file.h"
#include "simulated_cpu.h"

namespace cyclecast::testing {
namespace {

using Core = cost::Parameters;
using Planted = std::vector<std::pair<float Core::*, float>>;

std::string name_of(float Core::* member) {
  return std::string(
      std::ranges::find(cost::all_parameters(), member, &cost::ParameterInfo::member)->name);
}

struct Probing : ::testing::Test {
  Probing() { start_from("skylake", "skylake"); }

  void start_from(std::string_view model, std::string_view cpu) {
    found = cost::unfitted_model(model);
    found.mark_all_inferred();
    truth = cost::unfitted_model(cpu);
    truth.parameters.unrolled_from_op_cache = 1;
  }

  training::Clock clock_with(const Planted& planted) {
    for (const auto& [member, value] : planted) truth.parameters.*member = value;
    return training::Clock(simulated(truth));
  }

  void expect_found(const Planted& planted, float tolerance = 0) {
    for (const auto& [member, value] : planted) {
      EXPECT_NEAR(found.parameters.*member, value, tolerance * value) << name_of(member);
      EXPECT_THAT(found.parameter_layers, ::testing::Contains(std::pair<const std::string, Layer>(
                                              name_of(member), Layer::measured)));
    }
  }

  void recover_parameters(const Planted& planted) {
    training::Clock clock = clock_with(planted);
    training::probe_basics(found, clock);
    clock.time(training::parameter_probes(), training::Clock::typical);
    training::read_parameters(found, clock);
    expect_found(planted);
  }

  void probe_forms(const std::vector<std::string_view>& names) {
    std::vector<training::FormProbes> forms = training::form_probes(truth.features());
    std::erase_if(forms, [&](const training::FormProbes& form) {
      return std::ranges::count(names, x86::forms()[form.form].name) == 0;
    });
    ASSERT_EQ(forms.size(), names.size());
    training::Clock clock(simulated(truth));
    training::probe_basics(found, clock);
    training::PortLayout layout = training::find_port_layout(found, clock);
    found = layout.cpu;
    clock.time(training::blocks_of(forms), training::Clock::quick);
    training::probe_ports(found, layout.blockers, forms, clock);
    training::read_forms(found, forms, clock);
  }

  float cycles_of(std::string_view statements) const {
    const Bytes block = training::code(statements);
    return simulated(found)({&block, 1}, {}).front().cycles;
  }

  std::string ports_of(std::string_view form) const {
    std::multiset<std::string> uses;
    for (const cost::PortUse& use : form_in(found, form).uses)
      if (use.cycles > 0)
        uses.insert(
            fmt::format("{} {}; ", use.cycles, found.name_of(found.port_sets()[use.group])));
    return std::accumulate(uses.begin(), uses.end(), std::string());
  }

  cost::CpuModel truth = cost::unfitted_model("skylake");
  cost::CpuModel found = truth;
};

TEST_F(Probing, RecoverTheFrontEnd) {
  recover_parameters({{&Core::rename_width, 3},
                      {&Core::taken_branch, 2},
                      {&Core::inner_taken_branch, 3},
                      {&Core::call_and_return, 7},
                      {&Core::wide_constant_slots, 2},
                      {&Core::decode_width, 2},
                      {&Core::length_prefix_stall, 6}});
}

TEST_F(Probing, RecoverTheRenamer) {
  recover_parameters({{&Core::fuses_compares, 1},
                      {&Core::fuses_counts, 0},
                      {&Core::fuses_logic, 1},
                      {&Core::fuses_any_condition, 1},
                      {&Core::fuses_moves, 1},
                      {&Core::indexed_store_slots, 1},
                      {&Core::indexed_two_operand_slots, 1},
                      {&Core::indexed_three_operand_slots, 0},
                      {&Core::stack_sync_slots, 0},
                      {&Core::shifts_read_flags, 0},
                      {&Core::fence_delay, 30},
                      {&Core::gather_delay, 6}});
}

TEST_F(Probing, RecoverTheLimitsOfZensDispatchAndMemoryRenaming) {
  start_from("znver3", "znver3");
  found.parameters.limits_dispatch = 0;
  found.parameters.renames_operands = 1;
  found.parameters.renamed_stores = 64;
  recover_parameters(
      {{&Core::limits_dispatch, 1}, {&Core::renames_operands, 0}, {&Core::renamed_stores, 16}});
}

TEST_F(Probing, AMoveThatTurnsOutToBeEliminatedLeavesAModelThatOpens) {
  plant(found, "mov r64, r64", [&](cost::FormCost& cost) {
    cost.idiom = cost::Idiom::none;
    cost.latency = 2;
    cost.source_delays = {-1};
    cost.uses = form_in(found, "add r64, r64").uses;
  });
  probe_forms({"mov r64, r64"});
  EXPECT_EQ(form_in(found, "mov r64, r64").idiom, cost::Idiom::move);
  EXPECT_NO_THROW(cost::parse_cpu_model(cost::cpu_model_text(found, {}), "found"));
}

TEST_F(Probing, RecoverAdditionsInTheRenamerOnACoreWhosePredecessorHasNone) {
  start_from("alderlake", "alderlake");
  found.parameters.renamed_sum_limit = found.parameters.renamed_count_delay = 0;
  for (const char* form : {"add r64, imm8", "add r64, imm32"})
    plant(found, form, [](cost::FormCost& cost) { cost.idiom = cost::Idiom::none; });
  recover_parameters({{&Core::renamed_sum_limit, 512}, {&Core::renamed_count_delay, 3}});
}

TEST_F(Probing, RecoverTheVectorUnits) {
  plant(truth, "addps xmm, xmm", [](cost::FormCost& cost) { cost.domain = cost::Domain::adder; });
  recover_parameters({{&Core::bypass, 2}, {&Core::adder_bypass, 1}, {&Core::sse_transition, 70}});
}

TEST_F(Probing, RecoverLoadsAndStores) {
  truth.assume_load_latency(6);
  recover_parameters({{&Core::load_latency, 6},
                      {&Core::pointer_chase_saving, 1},
                      {&Core::indexed_load_latency, 2},
                      {&Core::plain_sum_saving, 1},
                      {&Core::split_load_latency, 9},
                      {&Core::load_chunk, 32},
                      {&Core::same_bank_load, 1},
                      {&Core::same_chunk_store, 1.25},
                      {&Core::other_chunk_store, 2},
                      {&Core::store_chunk, 32},
                      {&Core::split_store, 5},
                      {&Core::narrow_store_interval, 7}});
}

TEST_F(Probing, RecoverEachCaseOfStoreForwarding) {
  recover_parameters({{&Core::integer_forwarding, 7},
                      {&Core::vector_forwarding, 9},
                      {&Core::stack_forwarding, 1},
                      {&Core::loop_forwarding, 2},
                      {&Core::unrolled_forwarding, 3},
                      {&Core::forwards_from_inside, 0},
                      {&Core::renames_updates, 0},
                      {&Core::renames_indexed, 0},
                      {&Core::renames_narrow, 1},
                      {&Core::forwarding_interval, 2},
                      {&Core::failed_forwarding, 25},
                      {&Core::failed_forwarding_interval, 16}});
}

TEST_F(Probing, RecoverTheSizesOfTheQueues) {
  start_from("znver3", "znver3");
  const Planted planted = {{&Core::window, 300},
                           {&Core::integer_registers, 170},
                           {&Core::vector_registers, 200},
                           {&Core::load_queue, 90},
                           {&Core::store_queue, 50},
                           {&Core::scheduler_size, 70},
                           {&Core::vector_scheduler_size, 100},
                           {&Core::memory_scheduler_size, 40},
                           {&Core::op_cache_size, 2500}};
  training::Clock clock = clock_with(planted);
  training::probe_capacities(found, clock);
  expect_found(planted, 0.05);
}

TEST_F(Probing, TellOneSchedulerFromSeveral) {
  const Planted planted = {{&Core::scheduler_size, 60},
                           {&Core::vector_scheduler_size, 0},
                           {&Core::memory_scheduler_size, 0}};
  training::Clock clock = clock_with(planted);
  found.parameters.vector_scheduler_size = found.parameters.memory_scheduler_size = 64;
  training::probe_capacities(found, clock);
  expect_found(planted, 0.05);
}

TEST_F(Probing, RecoverCachesTlbsAndTheMispredictionPenalty) {
  const auto chase = [](std::size_t lines, timing::Spread spread) {
    const double kilobytes = lines / 16.0;
    const double load = kilobytes <= 48      ? 5
                        : kilobytes <= 1280  ? 14
                        : kilobytes <= 24576 ? 60
                                             : 300;
    return load + (spread == timing::Spread::packed || lines <= 96 ? 0 : lines <= 2048 ? 7 : 40);
  };
  training::probe_hierarchy(
      found, {chase, [] { return 300; }, [](bool at_random) { return at_random ? 10.5 : 1; }});
  expect_found({{&Core::l1_kilobytes, 48},
                {&Core::l2_kilobytes, 1280},
                {&Core::l3_kilobytes, 24576},
                {&Core::l2_latency, 14},
                {&Core::l3_latency, 60},
                {&Core::memory_latency, 300},
                {&Core::tlb_entries, 96},
                {&Core::l2_tlb_entries, 2048},
                {&Core::l2_tlb_latency, 7},
                {&Core::page_walk_latency, 40},
                {&Core::misprediction_penalty, 19}});
}

TEST_F(Probing, RecoverALatencyForEachPairOfOperands) {
  plant_slow_multiply(truth);
  plant(truth, "vpermd ymm, ymm, ymm", [](cost::FormCost& cost) { cost.source_delays[1] += 5; });
  plant(truth, "paddd xmm, xmm",
        [](cost::FormCost& cost) { cost.latency = cost.destination_latency = 2; });
  plant(truth, "mulx r64, r64, r64", [](cost::FormCost& cost) { cost.second_result_latency = 2; });
  plant(truth, "add r64, m64", [](cost::FormCost& cost) { cost.load_latency += 3; });
  probe_forms({"imul r64, r64", "vpermd ymm, ymm, ymm", "paddd xmm, xmm", "mulx r64, r64, r64",
               "add r64, m64"});
  for (const char* chain :
       {"imul rax, rax", "vpermd ymm0, ymm0, ymm1", "vpermd ymm0, ymm1, ymm0", "paddd xmm0, xmm1",
        "mulx rdx, rax, rcx", "mulx rax, rdx, rcx", "add rax, [rsi]", "add rax, [rax]"}) {
    const Bytes block = training::code(chain);
    EXPECT_NEAR(cycles_of(chain), simulated(truth)({&block, 1}, {}).front().cycles, 0.05) << chain;
  }
  EXPECT_NEAR(cycles_of("paddd xmm0, xmm1"), 2, 0.05);
  EXPECT_EQ(form_in(found, "imul r64, r64").layer, Layer::measured);
  EXPECT_EQ(form_in(found, "imul r32, r32").layer, Layer::inferred);
}

TEST_F(Probing, RecoverFalseDependencesIdiomsAndEliminations) {
  plant(truth, "popcnt r64, r64",
        [](cost::FormCost& cost) { cost.destination_latency = cost::never; });
  plant(truth, "lzcnt r64, r64", [](cost::FormCost& cost) { cost.destination_latency = 3; });
  plant(truth, "psubb xmm, xmm", [](cost::FormCost& cost) { cost.idiom = cost::Idiom::none; });
  plant(truth, "mov r64, r64",
        [&](cost::FormCost& cost) { cost = form_in(truth, "movsxd r64, r32"); });
  probe_forms({"popcnt r64, r64", "lzcnt r64, r64", "psubb xmm, xmm", "mov r64, r64"});
  EXPECT_NEAR(cycles_of("popcnt rax, rcx"), 1, 0.05);
  EXPECT_NEAR(cycles_of("lzcnt rax, rcx"), 3, 0.05);
  EXPECT_NEAR(cycles_of("psubb xmm0, xmm0"), 1, 0.05);
  EXPECT_NEAR(cycles_of("mov rax, rcx; mov rcx, rax"), 2, 0.05);
}

TEST_F(Probing, TellPortsApartThatGiveTheSameThroughput) {
  plant(truth, "pdep r64, r64, r64", [&](cost::FormCost& cost) {
    cost.micro_ops = 2;
    cost.uses[1] = form_in(truth, "rorx r64, r64, imm8").uses[0];
  });
  plant(truth, "vpermd ymm, ymm, ymm",
        [&](cost::FormCost& cost) { cost.uses = form_in(truth, "vpmovmskb r32, xmm").uses; });
  probe_forms({"pdep r64, r64, r64", "vpermd ymm, ymm, ymm", "vpermps ymm, ymm, ymm"});
  EXPECT_EQ(ports_of("pdep r64, r64, r64"), "1 p0/p6; 1 p1; ");
  EXPECT_EQ(form_in(found, "pdep r64, r64, r64").micro_ops, 2);
  EXPECT_EQ(ports_of("vpermd ymm, ymm, ymm"), "1 p0; ");
  EXPECT_EQ(ports_of("vpermps ymm, ymm, ymm"), "1 p5; ");
  EXPECT_TRUE(form_in(found, "vpermps ymm, ymm, ymm").has_measured_ports);
  EXPECT_FALSE(form_in(found, "vpermq ymm, ymm, imm8").has_measured_ports);
}

TEST_F(Probing, FindThePortsThatGoldenCoveAddsToItsPredecessor) {
  start_from("tigerlake", "alderlake");
  probe_forms({"add r32, r32", "vaddps ymm, ymm, ymm", "vmulps ymm, ymm, ymm"});
  EXPECT_EQ(ports_of("add r32, r32"), "1 p0/p1/p5/p6/new1; ");
  EXPECT_EQ(ports_of("mov r64, m64"), "1 p2/p3/new2; ");
  EXPECT_EQ(ports_of("vaddps ymm, ymm, ymm"), "1 p1/p5; ");
  EXPECT_EQ(ports_of("vmulps ymm, ymm, ymm"), "1 p0/p1; ");
}

TEST_F(Probing, FindThatZen5HasSixIntegerUnitsAndThreeMultipliers) {
  start_from("znver4", "znver5");
  probe_forms({"add r32, r32", "imul r64, r64"});
  const auto count_of = [&](std::string_view form) {
    return std::popcount(found.port_sets()[form_in(found, form).uses[0].group]);
  };
  EXPECT_EQ(found.parameters.rename_width, 8);
  EXPECT_EQ(count_of("add r32, r32"), 6);
  EXPECT_EQ(count_of("imul r64, r64"), 3);
}

}  // namespace
}  // namespace cyclecast::testing
