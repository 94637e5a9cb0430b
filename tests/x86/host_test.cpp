#include "x86/host.h"

#include "cost/model/registry.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

using ::testing::ElementsAre;

TEST(Host, NamesAChipByItsCores) {
  EXPECT_EQ(x86::cpu_name(false, 6, 0xb5, {}), "meteorlake");
  EXPECT_EQ(x86::cpu_name(false, 6, 0xc5, {}), "arrowlake");
  for (const unsigned full_width : {0x02, 0x11, 0x44, 0x70})
    EXPECT_EQ(x86::cpu_name(true, 0x1a, full_width, {}), "znver5") << full_width;
  for (const unsigned mobile : {0x24, 0x60})
    EXPECT_EQ(x86::cpu_name(true, 0x1a, mobile, {}), "znver5-mobile") << mobile;
  for (const unsigned zen6 : {0x50, 0x80, 0xc0})
    EXPECT_EQ(x86::cpu_name(true, 0x1a, zen6, {}), "") << zen6;
}

TEST(Host, IsOneKindOfCoreOnAHybridChip) {
  const auto narrowed = [](bool amd, const std::vector<x86::HybridCpu>& allowed) {
    return x86::on_one_kind_of_core({"chip", "chip"}, amd, allowed);
  };
  const x86::Host whole =
      narrowed(false, {{0, true, 3}, {1, false, 3}, {2, false, 3}, {3, true, 2}});
  EXPECT_EQ(whole.name, "chip");
  EXPECT_THAT(whole.cpus, ElementsAre(1, 2));

  const x86::Host efficient = narrowed(false, {{8, true, 2}, {9, true, 3}});
  EXPECT_EQ(efficient.name, "skymont");
  EXPECT_THAT(efficient.cpus, ElementsAre(9));
  EXPECT_NE(cost::calibration_path(efficient.name), cost::calibration_path(whole.name));
  EXPECT_EQ(narrowed(false, {{8, true, 1}}).name, "gracemont");

  const x86::Host newer = narrowed(false, {{8, true, 9}});
  EXPECT_EQ(newer.name, "chip-efficiency");
  EXPECT_EQ(newer.nearest, "skymont");

  const x86::Host amd = narrowed(true, {{0, false, 0}, {4, true, 0}});
  EXPECT_EQ(amd.name, "chip");
  EXPECT_THAT(amd.cpus, ElementsAre(0));
}

}  // namespace
}  // namespace cyclecast::testing
