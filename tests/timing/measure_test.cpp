// These run on busy machines too, so they ask only what noise cannot change: whether there is a
// figure, and whether a chain's is nearer to its own latency than to another's.
#include "timing/measure.h"

#include <fcntl.h>
#include <sys/prctl.h>

#include "testing.h"
#include "timing/generate/loops.h"
#include "timing/generate/probes.h"
#include "timing/generate/sequences.h"
#include "timing/run/worker.h"

namespace cyclecast::testing {
namespace {

using namespace std::chrono_literals;
using namespace timing;
using ::testing::Contains;
using ::testing::ContainsRegex;

const Options hasty{.processes = 1, .rounds = 3, .patience = 0ms};

Measurement measure_one(std::string_view hex, const Options& options = hasty) {
  return measure(std::array{from_hex(hex)}, options).front();
}

TEST(Measure, FindsTheLatencyOfAChainInBothModes) {
  const Options careful{.processes = 9, .patience = 200ms};
  const std::string four_adds = "4801c04801c04801c04801c0";
  const Measurement unrolled = measure_one(four_adds, careful);
  const Measurement loop = measure_one(four_adds + "48ffc975ef", careful);
  EXPECT_NEAR(unrolled.cycles, 4, 1);
  EXPECT_NEAR(loop.cycles, 4, 1);
  EXPECT_EQ(unrolled.mode, Mode::unrolled);
  EXPECT_EQ(loop.mode, Mode::loop);
}

TEST(Measure, CallsFunctionsThatWouldFaultIfTheyWereRepeated) {
  for (const char* hex : {
           "c3",
           "c20800",                        // ret 8
           "4889d1488b12c4e2fbf631c3",      // A pointer in rdx, which mulx then needs for a factor.
           "488b074831ffc3",                // An argument that ends as null.
           "554889e54883e4e04883ec40c9c3",  // An aligned frame.
           "48ff07c3",                      // An update in place.
       }) {
    const Measurement result = measure_one(hex);
    EXPECT_EQ(result.error, "") << hex;
    EXPECT_EQ(result.mode, Mode::call) << hex;
    EXPECT_THAT(result.notes, ::testing::IsEmpty()) << hex;
  }
  // These are the ends of functions, and one that overwrites its return address.
  for (const char* hex : {"4883c4285b5dc3", "c9c3", "50c3", "48890424c3"}) {
    const Measurement result = measure_one(hex);
    EXPECT_EQ(result.error, "") << hex;
    EXPECT_THAT(result.notes, Contains(HasSubstr("stack"))) << hex;
  }
}

TEST(Measure, GivesAReasonForEachBadBlockAndGoesOn) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"b83c0000000f05", "`syscall` at byte 5 is a system call"},
      {"cd80", "system call"},
      {"f4", "privileged"},
      {"ebfe", "endless loop"},
      {"9090ebfd90", "endless loop"},
      {"0f0b", "not a valid instruction"},
      {"31c0488b00", "at byte 2 faults: no memory can be at address 0x0"},
      {"31c948f7f1", "division by zero"},
      {"b900000010f3aa", "more than 512 pages"},
      {"9d", "state that the harness relies on"},
      {"9048", "byte 1 is cut off"},
      {"", "no instructions"}};
  std::vector<Bytes> blocks;
  blocks.reserve(cases.size() + 1);
  for (const auto& [hex, reason] : cases) blocks.push_back(from_hex(hex));
  blocks.push_back(from_hex("480fafc9"));
  const std::vector<Measurement> results = measure(blocks, hasty);
  for (std::size_t index = 0; index < cases.size(); ++index)
    EXPECT_THAT(results[index].error, HasSubstr(cases[index].second)) << cases[index].first;
  EXPECT_GT(results.back().cycles, 0);
  EXPECT_THAT(measure(std::array{Bytes(65537, 0x90)}).front().error, HasSubstr("at most 65536"));
}

TEST(Measure, RunsWhatWouldFaultOrEscapeAsItStands) {
  for (const char* hex : {
           "488b00",                      // A pointer chase.
           "64488b042528000000",          // The stack protector's load.
           "0f280501000000",              // An aligned load from an odd RIP-relative address.
           "48f7f1",                      // A division by whatever rcx holds.
           "31d2f77704",                  // A division by the upper half of a pointer.
           "4863074801c6488b0e",          // A stride that comes from memory.
           "488b07488d5008488917488930",  // A pointer in memory that would run away.
           "4839c07440",                  // A jump out that would always be taken.
           "31e4fd",                      // No stack, and the direction flag set.
           "f348ab",                      // rep stosq
       }) {
    const Measurement result = measure_one(hex);
    EXPECT_EQ(result.error, "") << hex;
    EXPECT_THAT(result.notes, ::testing::IsEmpty()) << hex;
  }
}

TEST(Measure, SaysWhatItChanged) {
  EXPECT_THAT(measure_one("ffd0").notes, Contains(HasSubstr("call")));
  EXPECT_THAT(measure_one("c390").notes, Contains(HasSubstr("return")));
  EXPECT_THAT(measure_one("0f29442408").notes, Contains(HasSubstr("unaligned")));
  // vpcmpeqd xmm1, xmm1, xmm1; vpslld xmm2, xmm1, 31; vpgatherdd xmm0, [rdi+xmm2*4], xmm1
  if (__builtin_cpu_supports("avx2")) {
    EXPECT_THAT(measure_one("c5f176c9c5e972f11fc4e271900497").notes,
                Contains(HasSubstr("indices")));
  }
  // mov rax, [rdi]; add rdi, 4096; dec rcx; jnz
  EXPECT_THAT(measure_one("488b074881c70010000048ffc975f1").notes,
              ::testing::ElementsAre(HasSubstr("Strides")));
}

TEST(Measure, StopsAtTheDeadlineAndReportsAllProgress) {
  std::size_t done = 0;
  const Options options{.deadline = std::chrono::steady_clock::now(),
                        .progress = [&](std::size_t steps) { done += steps; }};
  EXPECT_THAT(measure_one("90", options).error, HasSubstr("no time"));
  EXPECT_EQ(done, 1);
}

TEST(Measure, TimesWhatIsGenerated) {
  std::vector<Bytes> blocks(600);
  for (std::size_t seed = 0; seed < blocks.size(); ++seed)
    blocks[seed] = random_sequence(seed, 1 + seed % 16, seed % 3 == 0);
  for (std::size_t seed = 0; seed < 200; ++seed) {
    blocks.push_back(random_vector_loop(seed));
    EXPECT_EQ(mode_of(blocks.back()), Mode::loop) << seed;
  }
  for (std::size_t index = 0; index < timeable_forms().size(); index += 20)
    for (Probe& probe : probes_for(timeable_forms()[index])) blocks.push_back(probe.bytes);
  Options options = hasty;
  for (const auto values : {std::optional<std::uint64_t>(), std::optional<std::uint64_t>(7)}) {
    options.random_values = values;
    const std::vector<Measurement> results = measure(blocks, options);
    std::size_t timed = 0;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
      // Noise may drown a few blocks, but nothing else may go wrong.
      EXPECT_THAT(results[index].error, ::testing::AnyOf("", HasSubstr("varies too much")))
          << to_hex(blocks[index]);
      timed += results[index].cycles > 0;
    }
    EXPECT_GT(timed, 0.9 * blocks.size());
  }
}

TEST(Measure, StartsFromTheValuesThatAreSet) {
  const auto error_with = [](const char* hex, const char* setting) {
    Options options = hasty;
    options.settings = {parse_setting(setting)};
    return measure_one(hex, options).error;
  };
  const char* divide = "31d248f7f1";  // xor edx, edx; div rcx
  EXPECT_EQ(error_with(divide, "rcx=7"), "");
  EXPECT_THAT(error_with(divide, "rcx=0"), HasSubstr("division by zero"));
  const char* add_aligned = "0f5807";  // addps xmm0, [rdi]
  EXPECT_EQ(error_with(add_aligned, "rdi=+48"), "");
  EXPECT_THAT(error_with(add_aligned, "rdi=16"), HasSubstr("no memory can be at address 0x10"));
  // mov eax, edi; and eax, 63; sub eax, 48; xor edx, edx; div eax; mov eax, [rdi]
  const char* divide_by_offset_less_48 = "89f883e03f83e83031d2f7f08b07";
  EXPECT_EQ(error_with(divide_by_offset_less_48, "rdi=+40"), "");
  EXPECT_THAT(error_with(divide_by_offset_less_48, "rdi=+48"), HasSubstr("division by zero"));
}

TEST(Measure, RestoresALargeArrayOnlyIfItsValuesMatter) {
  const Job job = [](std::size_t index, NoiseGate&) {
    // Both loops add 1 to each word of an array. The second also loads through the word.
    const char* hex =
        index == 0 ? "48ff074883c70848ffc975f4" : "488b078a0048ff074883c70848ffc975ef";
    return Reading{.cycles = 1.0 * rehearse(from_hex(hex), {}).restored.size()};
  };
  NoiseGate gate(0ms);
  const std::vector<Reading> restored = run_in_worker(2, job, gate, std::nullopt);
  EXPECT_FALSE(restored[0].failed());
  EXPECT_EQ(restored[0].cycles, 0);
  EXPECT_GT(restored[1].cycles, 100);
}

TEST(Worker, SurvivesASystemCallAndAHang) {
  const Scratch scratch;
  const std::string path = scratch.path("made");
  const Job job = [&](std::size_t index, NoiseGate&) {
    if (index == 0) creat(path.c_str(), 0600);
    for (volatile bool hangs = index == 1; hangs;) continue;
    return Reading{.cycles = 5};
  };
  NoiseGate gate(0ms);
  const std::vector<Reading> readings = run_in_worker(3, job, gate, std::nullopt);
  ASSERT_EQ(readings.size(), 3);
  EXPECT_THAT(readings[0].error.data(), HasSubstr("crashed"));
  EXPECT_FALSE(std::filesystem::exists(path));
  EXPECT_THAT(readings[1].error.data(), HasSubstr("time limit"));
  EXPECT_EQ(readings[2].cycles, 5);
}

TEST(MeasureCommand, PrintsTextAndJsonWithThePredictionBeside) {
  const std::string command = "cyclecast measure --patience 0 --mcpu skylake --hex 480fafc9";
  EXPECT_THAT(shell(command).out, ContainsRegex("spread .*predicted: 3.0.* for skylake"));
  EXPECT_THAT(shell(command + " --json").out,
              ContainsRegex(R"("hex":"480fafc9","mode":"unrolled","cycles":[0-9.]+,"spread")"));
}

TEST(MeasureCommand, WarnsIfStoreBypassIsDisabled) {
  const auto set_bypass = [](int state) {
    return prctl(PR_SET_SPECULATION_CTRL, PR_SPEC_STORE_BYPASS, state, 0, 0) == 0;
  };
  if (!set_bypass(PR_SPEC_DISABLE)) GTEST_SKIP() << "this kernel gives a process no choice";
  const std::string command = "cyclecast measure --patience 0 --hex 480fafc9";
  EXPECT_THAT(shell(command).err, HasSubstr("store bypass"));
  ASSERT_TRUE(set_bypass(PR_SPEC_ENABLE));
  EXPECT_THAT(shell(command).err, Not(HasSubstr("store bypass")));
}

TEST(MeasureCommand, TakesSettingsBeforeAFileAndRefusesBadOnes) {
  const std::string command = "echo 'rep movsb' | cyclecast measure --patience 0 --set rcx=64 ";
  EXPECT_THAT(shell(command + "--set rdi=+48 -").out, HasSubstr("the same operands"));
  const Outcome refused = shell(command + "--set rdi=+64 -");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--set rdi=+64: an offset within a cache line is at most 63"));
}

TEST(MeasureCommand, KeepsABatchsRowsInOrder) {
  const Outcome outcome =
      shell(R"(printf 'hex\n90\n=1+1\n0f05\n4801c0\n' | cyclecast measure --patience 0 --batch -)");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, ContainsRegex("^hex,cycles,.*,error\n90,[0-9].*\n'=1\\+1,,.*line 3.*\n"
                                         "0f05,,.*system call\n4801c0,[0-9]"));
  EXPECT_THAT(outcome.err, HasSubstr("2 of 4 blocks"));
}

}  // namespace
}  // namespace cyclecast::testing
