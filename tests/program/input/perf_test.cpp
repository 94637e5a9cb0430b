// What perf writes gives each function its share of the time.
#include "program/profile/perf.h"

#include "program/input/reading.h"

namespace cyclecast::testing {
namespace {

using Shares = std::map<std::string, double>;

/// Returns each function's share of the run.
Shares shares_in(std::string_view script) {
  const profile::Profile run = profile::read_perf_script(script, "in");
  Shares shares;
  for (const auto& [process, samples] : run.objects.at("/bin/demo").by_process)
    for (const auto& [address, sample] : samples)
      shares[sample.symbol] += sample.weight / run.weight;
  return shares;
}

TEST(PerfScript, TheEventsThatMeasureTimeAreAddedUpByTheirPeriods) {
  const std::string faults = R"(
demo 7 1.1: 1 page-faults: 1183 touch+0x1c (/bin/demo)
demo 7 1.2: 1 page-faults: 1183 touch+0x1c (/bin/demo)
demo 7 1.3: 1 page-faults: 1183 touch+0x1c (/bin/demo))";
  const std::string hybrid = faults + R"(
demo 7 1.4: 100 cpu_atom/cycles/P: 1183 touch+0x1c (/bin/demo)
demo 7 1.5: 100 cpu_atom/cycles/P: 1183 touch+0x1c (/bin/demo)
demo 7 1.6: 600 cpu_core/cycles/P: 114c spin+0x13 (/bin/demo))";
  EXPECT_EQ(shares_in(hybrid), (Shares{{"spin", 0.75}, {"touch", 0.25}}));
  EXPECT_THAT(profile::read_perf_script(hybrid, "in").events,
              ElementsAre("cpu_atom/cycles/P", "cpu_core/cycles/P"));
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(shares_in(faults), (Shares{{"touch", 1}}));
  EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr("those of page-faults"));
}

TEST(PerfScript, AnyChoiceOfFieldsIsRead) {
  for (const char* line : {
           "     55a7ab16817c add (/bin/demo)",
           "           401136 add (/bin/demo)",
           "dd 16085      55a7ab16817c add (/bin/demo)",
           "    250000      55a7ab16817c add (/bin/demo)",
           "1260.4:     250000      55a7ab16817c add (/bin/demo)",
           "a b 7 [001] 1.5: 250 cycles:u: 55a7ab16817c add+0x1a (/bin/demo) ilen: 2 insn: ff c0",
           "demo 7 1.5: 250 cycles:\n\t117c add+0x1a (/bin/demo)\n\t1200 main+0x9 (/bin/demo)",
           "  55a7ab16817c add (/bin/demo (deleted))\n  demo.c:12",
       })
    EXPECT_EQ(shares_in(line), (Shares{{"add", 1}})) << line;
  EXPECT_EQ(shares_in("       300      55a7ab16817c add (/bin/demo)\n"
                      "       100      55a7ab168200 f(int) (/bin/demo)"),
            (Shares{{"add", 0.75}, {"f(int)", 0.25}}));
}

TEST(PerfScript, AMappingGivesItsBuildId) {
  const profile::Profile run = profile::read_perf_script(
      "demo 7 1.1: PERF_RECORD_MMAP2 7/7: [0x5000(0x1000) @ 0x1000 <162f>]: r-xp /bin/demo\n"
      "demo 7 1.2: 1 cycles: 5010 f (/bin/demo)",
      "in");
  EXPECT_EQ(run.objects.at("/bin/demo").build_id, "162f");
}

std::string words(std::initializer_list<std::uint64_t> all) {
  return {reinterpret_cast<const char*>(all.begin()), 8 * all.size()};
}

std::string record(std::uint64_t kind_and_flags, const std::string& body) {
  return words({kind_and_flags | (8 + body.size()) << 48}) + body;
}

TEST(PerfData, AFolderOfThreadsWithTwoEventsAndIdsInItsMappings) {
  constexpr std::uint64_t header = 104, event_size = 80, ids = header + 2 * event_size;
  constexpr std::uint64_t software = 1, clock = 0, faults = 2, address_process_and_id = 0x43;
  constexpr std::uint64_t mapping_with_id = 10 | std::uint64_t{1} << 46, sample = 9, process = 7;
  const std::string mapping =
      record(mapping_with_id, words({process, 0x5000, 0x1000, 0, 0x2f16'0000'0002, 0, 0, 0}) +
                                  std::string("/bin/ab\0", 8));
  const auto event = [&](std::uint64_t config, std::uint64_t period, std::uint64_t id_place) {
    return words({software, config, period, address_process_and_id, 0, 0, 0, 0, id_place, 8});
  };
  const Scratch scratch;
  scratch.write("data", "PERFILE2" +
                            words({header, event_size, header, 2 * event_size, ids + 16,
                                   mapping.size(), 0, 0, 0, 0, 0, 0}) +
                            event(faults, 1, ids) + event(clock, 250, ids + 8) + words({1, 2}) +
                            mapping);
  const std::string fault = record(sample, words({0x5010, process, 1}));
  scratch.write("data.0", fault + fault);
  scratch.write("data.1", record(sample, words({0x5020, process, 2})));
  const profile::Profile run = profile::read_profile(scratch.path());
  EXPECT_THAT(run.events, ElementsAre("cpu-clock"));
  EXPECT_EQ(run.objects.at("/bin/ab").build_id, "162f");
  EXPECT_THAT(run.objects.at("/bin/ab").by_file_offset, ElementsAre(std::pair(0x20, 250)));
}

}  // namespace
}  // namespace cyclecast::testing
