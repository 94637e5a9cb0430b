// What must hold for the model of every core, whatever its measurements say.
#include <bit>
#include <cmath>
#include <regex>

#include "blocks.h"
#include "x86/host.h"

namespace cyclecast::testing {
namespace {

class EveryCore : public ::testing::TestWithParam<std::string> {
 protected:
  /// It is null if the core lacks the form.
  const cost::FormCost* cost_of(std::string_view name) const {
    const std::optional<x86::FormId> form = x86::find_form(name);
    if (!form || cpu.row_of(*form) == cost::CpuModel::no_row) return nullptr;
    return &cpu.cost(cpu.row_of(*form));
  }

  /// Every port that one of the form's micro-ops may go to.
  cost::PortSet ports_of(std::string_view name) const {
    cost::PortSet ports = 0;
    if (const cost::FormCost* cost = cost_of(name))
      for (const cost::PortUse& use : cost->uses)
        if (use.cycles > 0) ports |= cpu.port_sets()[use.group];
    return ports & ~cpu.held_units;
  }

  const cost::CpuModel cpu = cost::shipped_model(GetParam());
};

std::vector<std::string> core_names() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(SOURCE_DIR "/models/cores"))
    names.push_back(file.path().stem());
  std::ranges::sort(names);
  return names;
}

INSTANTIATE_TEST_SUITE_P(, EveryCore, ::testing::ValuesIn(core_names()));

TEST_P(EveryCore, HasWholeMicroOpsOnPortsOfTheirKind) {
  for (const x86::Form& form : x86::forms()) {
    const cost::FormCost* cost = cost_of(form.name);
    if (!cost || cost->is_placeholder) continue;
    ASSERT_EQ(cost->micro_ops, std::round(cost->micro_ops)) << form.name;
    for (const cost::PortUse& use : cost->uses)
      ASSERT_TRUE(use.cycles == std::round(use.cycles) ||
                  (cpu.port_sets()[use.group] & cpu.held_units))
          << form.name;
  }
  const cost::PortSet loads = ports_of("mov r64, m64") | ports_of("movdqa xmm, m128");
  ASSERT_NE(loads, 0);
  for (const char* name : {"add r64, r64", "imul r64, r64", "shl r32, imm8", "jnz rel8",
                           "paddd xmm, xmm", "mulps xmm, xmm", "pshufb xmm, xmm"}) {
    EXPECT_NE(ports_of(name), 0) << name;
    EXPECT_EQ(ports_of(name) & loads, 0) << name;
  }
  for (const char* name : {"add r64, m64", "imul r64, m64", "paddd xmm, m128", "mulps xmm, m128"})
    EXPECT_NE(ports_of(name) & loads, 0) << name;
}

TEST_P(EveryCore, ChainsThroughARegisterAsIfThereWereNoLoad) {
  Predictor predictor(shipped(GetParam()));
  const auto chain = [&](const char* hex) {
    const auto explanation = predictor.explain(from_hex(hex));
    if (!explanation) return 0.0F;
    return std::ranges::find(explanation->bounds, Bottleneck::dependences, &Bound::kind)->cycles;
  };
  ASSERT_GT(chain("480fafc1"), 2);
  for (const auto& [from_register, from_memory] : {std::pair{"4803c1", "480307"},  // add
                                                   {"480fafc1", "480faf07"},       // imul
                                                   {"0f59c1", "0f5907"},           // mulps
                                                   {"0f54c1", "0f5407"},           // andps
                                                   {"660f3800c1", "660f380007"},   // pshufb
                                                   {"660f3840c1", "660f384007"},   // pmulld
                                                   {"660f38dcc1", "660f38dc07"},   // aesenc
                                                   {"c5fdebc1", "c5fdeb07"},       // vpor
                                                   {"c4e275b8c2", "c4e275b807"}})  // vfmadd231ps
    EXPECT_EQ(chain(from_memory), chain(from_register)) << from_memory;
}

TEST_P(EveryCore, PassesTheResultOfLogicOnInOneCycle) {
  for (const char* name : {"xor r32, r32", "xor r64, r64", "and r64, r64", "or r32, r32",
                           "and r64, m64", "xor r32, imm8"}) {
    EXPECT_EQ(cost_of(name)->latency, 1) << name;
    EXPECT_EQ(cost_of(name)->destination_latency, 1) << name;
  }
}

TEST(Siblings, AgreeWhereTheHardwareDoes) {
  // These are blends, shuffles and integer arithmetic, with and without a load.
  const std::regex unchanged("(vex )?v?(pshufb|pshufd|padd.|pxor|pand|pmulld|shufps|unpck.p.) .*");
  for (const auto& [older, newer] : {std::pair{"sandybridge", "ivybridge"},
                                     {"haswell", "broadwell"},
                                     {"skylake", "cascadelake"},
                                     {"icelake-client", "tigerlake"}}) {
    Predictor first(shipped(older)), second(shipped(newer));
    int compared = 0;
    for (const x86::Form& form : x86::forms()) {
      if (!std::regex_match(form.name.begin(), form.name.end(), unchanged)) continue;
      const Result<Prediction> expected = first.predict(from_hex(form.sample));
      if (!expected) continue;
      EXPECT_NEAR(second.predict(from_hex(form.sample))->cycles / expected->cycles, 1, 0.25)
          << form.name << " on " << newer;
      ++compared;
    }
    EXPECT_GT(compared, 30);
  }
}

TEST(Features, AreRefusedOnlyIfNoChipOfThatNameHasThem) {
  const Bytes aesenc = from_hex("660f38dcc1");
  for (const char* cpu : {"westmere", "sandybridge", "ivybridge", "haswell", "broadwell"})
    EXPECT_TRUE(Predictor(shipped(cpu)).predict(aesenc)) << cpu;
  EXPECT_FALSE(Predictor(shipped("nehalem")).predict(aesenc));
}

TEST(Features, AGenericVirtualCpuIsNoPentium4) {
  EXPECT_TRUE(x86::is_generic_virtual_cpu(15, 6, /*is_guest=*/true));
  EXPECT_FALSE(x86::is_generic_virtual_cpu(15, 6, /*is_guest=*/false));
  EXPECT_FALSE(x86::is_generic_virtual_cpu(6, 85, /*is_guest=*/true));
  const cost::CpuModel zen3 = cost::shipped_model("znver3");
  EXPECT_THAT(x86::nearest_cpu(/*amd=*/true, zen3.features()), ::testing::StartsWith("znver"));
}

}  // namespace
}  // namespace cyclecast::testing
