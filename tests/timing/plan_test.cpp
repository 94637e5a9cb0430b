#include "timing/prepare/plan.h"

#include "testing.h"
#include "timing/prepare/apply_settings.h"
#include "timing/prepare/layout.h"
#include "timing/prepare/presets.h"

namespace cyclecast::testing {
namespace {

using namespace timing;

Plan plan_of(std::string_view hex) { return make_plan(from_hex(hex)); }

std::string listing_of(std::string_view hex) {
  std::string text;
  for (const Step& step : plan_of(hex).steps) text += x86::disassemble(step.bytes) + "; ";
  return text;
}

Roles roles_of(std::string_view hex) { return find_roles(plan_of(hex)); }

TEST(Plan, ALoopKeepsItsOwnCounter) {
  const char* loop = "4803074883e90475f7";  // add rax, [rdi]; sub rcx, 4; jnz
  EXPECT_EQ(listing_of(loop), "add rax, [rdi]; sub rcx, 0x4; ");
  EXPECT_EQ(plan_of(loop).counter->gpr, rcx);
  EXPECT_EQ(plan_of(loop).counter->step, -4);
}

TEST(Plan, AClosingComparisonBecomesTheCounter) {
  const char* loop = "4803074883c7084839f775f4";  // add rax, [rdi]; add rdi, 8; cmp rdi, rsi; jnz
  EXPECT_EQ(listing_of(loop), "add rax, [rdi]; add rdi, 0x8; sub rcx, 0x1; ");
  EXPECT_TRUE(plan_of(loop).changes.none());
}

TEST(Plan, APointerIsNeverTheCounter) {
  const Plan plan = plan_of("4803074883c70875f7");  // add rax, [rdi]; add rdi, 8; jnz
  EXPECT_EQ(plan.counter->gpr, rcx);
  EXPECT_THAT(describe(plan.changes), ::testing::ElementsAre(HasSubstr("added a counter")));
}

TEST(Plan, LevelsTheX87Stack) {
  EXPECT_EQ(listing_of("d9e8"), "fld1; fstp st0; ");
  EXPECT_EQ(plan_of("d9e8").x87_depth, 7);
  EXPECT_EQ(listing_of("dec1"), "faddp st1, st0; fld1; ");
}

TEST(Plan, GivesOneRipRelativeAddressOneHome) {
  // Two loads of byte 0x107, and one of 0x115.
  const Plan plan = plan_of("488b0500010000488b0df9000000488b1500010000");
  EXPECT_EQ(plan.steps[0].target, plan.steps[1].target);
  EXPECT_NE(plan.steps[0].target, plan.steps[2].target);
}

TEST(Roles, TellPointersFromStridesAndLoadedIndices) {
  // movsxd rax, [rdi]; mov rbx, [rsi+rax*8]; add rdi, rdx; shl rbx, cl
  const Roles roles = roles_of("486307488b1cc64801d748d3e3");
  EXPECT_TRUE(roles.of_gpr[rdi].pointer && roles.of_gpr[rsi].pointer);
  EXPECT_TRUE(roles.of_gpr[rdx].offset && !roles.of_gpr[rdx].pointer);
  EXPECT_TRUE(roles.of_load[0].offset);
  EXPECT_TRUE(roles.of_gpr[rcx].count);
}

TEST(Presets, PointersAreDistinctAlignedAndApartWithinThePage) {
  const Plan plan = plan_of("488b074889064889034889450048890c24");  // Through five registers.
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Registers registers = standard_registers(plan, find_roles(plan), seed);
    std::set<std::uint64_t> places;
    for (const int number : {rdi, rsi, rbx, rbp, rsp}) {
      EXPECT_EQ(registers.gprs[number] % layout::line, 0);
      places.insert(registers.gprs[number] % layout::page / 512);
    }
    EXPECT_EQ(places.size(), 5);
  }
}

TEST(Settings, AreReadAsPeopleTypeThem) {
  EXPECT_EQ(parse_setting("rcx=64"), (Setting{rcx, 64}));
  EXPECT_EQ(parse_setting(" %RCX = 0x40"), (Setting{rcx, 64}));
  EXPECT_EQ(parse_setting("rdi=+48"), (Setting{rdi, 48, true}));
  EXPECT_EQ(parse_setting("r9d=-1"), (Setting{9, 0xffffffff}));
  for (const auto& [text, cause] : {std::pair{"rcx", "write a value"},
                                    {"rcx=0x", "write a value"},
                                    {"rcx=+-1", "write a value"},
                                    {"rcx=1 2", "write a value"},
                                    {"xmm0=1", "only the general registers"},
                                    {"cl=256", "does not fit in 8 bits"},
                                    {"rax=18446744073709551616", "does not fit in 64 bits"}})
    EXPECT_THAT(failure_of([&] { parse_setting(text); }), HasSubstr(cause));
}

TEST(Settings, ANoteSaysWhenTheBlockDoesNotKeepOne) {
  const auto notes_of = [](const char* hex) {
    Plan plan = plan_of(hex);
    Registers registers;
    apply_settings(std::array{Setting{rcx, 5}}, plan, registers);
    return describe(plan.changes);
  };
  using ::testing::ElementsAre;
  EXPECT_THAT(notes_of("48d3e0"), ElementsAre());                              // shl rax, cl
  EXPECT_THAT(notes_of("48ffc1"), ElementsAre(HasSubstr("first iteration")));  // inc rcx
  EXPECT_THAT(notes_of("48ffc975fb"), ElementsAre(HasSubstr("trips")));        // dec rcx; jnz
}

TEST(Calls, SetEachArgumentAgain) {
  // mov rcx, rdx; mov rdx, [rdx]; mulx rsi, rax, [rcx]; xor edi, edi; ret
  const Plan plan = plan_of("4889d1488b12c4e2fbf63131ffc3");
  EXPECT_EQ(plan.calls->arguments, 1U << rdx);
  EXPECT_TRUE(find_roles(plan).of_gpr[rdx].pointer);
  // addsd xmm0, xmm1; xorps xmm2, xmm2; ret
  EXPECT_EQ(plan_of("f20f58c10f57d2c3").calls->vector_arguments, 1U);
  // The false dependences of `vcvtsi2sd xmm0, xmm0, rdi` and `vpternlogd zmm1, zmm1, zmm1, 255`
  // stay.
  if (__builtin_cpu_supports("avx512f")) {
    EXPECT_EQ(plan_of("c4e1fb2ac762f3754825c9ffc3").calls->vector_arguments, 0U);
  }
}

TEST(Calls, GiveDataThatIsUpdatedInPlaceSeveralCopies) {
  // mov rax, [rdi+64]; add rax, [rsi]; mov [rdi], rax; mov [rdx], rax; ret
  const Calls calls = *plan_of("488b4740480306488907488902c3").calls;
  EXPECT_EQ(calls.strides[rdi], 128);
  EXPECT_EQ(calls.strides[rsi], 0);
  EXPECT_EQ(calls.strides[rdx], 0);
}

TEST(Calls, CountInARegisterThatTheFunctionRestores) {
  // This clears every register but rbx and rsp.
  const std::string clears =
      "31c031c931d231ed31f631ff4531c04531c94531d24531db4531e44531ed4531f64531ff";
  EXPECT_EQ(plan_of("53" + clears + "31db5bc3").counter->gpr, rbx);
  EXPECT_EQ(plan_of(clears + "31dbc3").counter->gpr, std::nullopt);
  EXPECT_EQ(plan_of(clears + "488b03c3").counter->gpr, std::nullopt);
}

}  // namespace
}  // namespace cyclecast::testing
