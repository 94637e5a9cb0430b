// Whole calibrations of a simulated CPU, which is a shipped model with a planted difference.
#include "calibration/host/calibrate.h"

#include <filesystem>

#include "cost/model/model_file.h"
#include "simulated_cpu.h"
#include "support/error.h"
#include "timing/generate/sequences.h"
#include "timing/generate/versions.h"

namespace cyclecast::testing {
namespace {

constexpr const char* multiply_form = "imul r64, r64";

std::vector<training::BlockSet> small_workload(double /*share*/, training::Deadline /*deadline*/) {
  const timing::Sequences sequences({});
  std::vector<training::BlockSet> sets = {{"real-blocks"}, {std::string(training::long_blocks)}};
  for (std::size_t seed = 0; seed < 330; ++seed)
    sets[seed < 30].blocks.push_back(sequences.make(seed, seed < 30 ? 40 : 2 + seed % 4, false));
  return sets;
}

/// The CPU runs only the forms that every x86-64 CPU has, which are quick to simulate. The time is
/// so long that no stage is cut short.
training::CalibrationOptions with_slow_multiply(const std::string& output, int noisy_calls) {
  cost::CpuModel truth = cost::shipped_model("skylake");
  truth.restrict_to({"sse2"});
  truth.parameters.unrolled_from_op_cache = 1;
  plant_slow_multiply(truth);
  return {.minutes = 1000,
          .from = "skylake",
          .output = output,
          .measure = simulated(truth, noisy_calls),
          .machine = std::nullopt,
          .workload = small_workload};
}

float multiply_latency_in(const std::string& path) {
  return form_in(cost::parse_cpu_model(read_file(path), path), multiply_form).latency;
}

TEST(Calibration, ResumesOutlastsNoiseAndCanBeRedoneFromItsKeptTimings) {
  const Scratch scratch;
  const std::string path = scratch.write("host.model", "the old model");
  training::CalibrationOptions options = with_slow_multiply(path, 3);
  options.keep_folder = scratch.path("kept");
  const training::Measure measure = options.measure;
  std::vector<Bytes> first_timed;
  options.measure = [&](std::span<const Bytes> blocks, const timing::Options& how) {
    if (!first_timed.empty()) fail("the power is cut");
    const auto results = measure(blocks, how);
    if (results.front().calm) first_timed.assign(blocks.begin(), blocks.end());
    return results;
  };
  EXPECT_EQ(failure_of([&] { training::calibrate(options); }), "the power is cut");
  EXPECT_EQ(read_file(path), "the old model");

  options.measure = [&](std::span<const Bytes> blocks, const timing::Options& how) {
    EXPECT_NE(blocks.front(), first_timed.front());
    return measure(blocks, how);
  };
  const training::Calibration calibration = training::calibrate(options);
  EXPECT_EQ(multiply_latency_in(path), 5);
  EXPECT_EQ(calibration.fit.model.identity.note, "");
  EXPECT_FALSE(std::filesystem::exists(path + ".timings"));
  EXPECT_GT(calibration.probes.close, 0.97 * calibration.probes.probes);
  ASSERT_EQ(calibration.fit.scores.size(), 1);
  EXPECT_LT(calibration.fit.scores[0].calibrated.mean_error, 0.02);

  const Outcome again =
      shell(fmt::format("cyclecast calibrate --from skylake --timings {} --output {}",
                        scratch.path("kept"), scratch.path("again.model")));
  ASSERT_EQ(again.status, 0) << again.err;
  EXPECT_THAT(again.out, HasSubstr("uncalibrated"));
  EXPECT_EQ(multiply_latency_in(scratch.path("again.model")), 5);
  EXPECT_THAT(shell("cyclecast predict --hex 90 --model " + path).out,
              HasSubstr("calibrated here"));
}

TEST(Calibration, OnABusyMachineSaysSoAndLeavesTheEarlierModel) {
  const Scratch scratch;
  const std::string path = scratch.write("host.model", "the old model");
  training::CalibrationOptions options = with_slow_multiply(path, INT_MAX);
  options.minutes = 0.01;
  options.measure = [](std::span<const Bytes> blocks, const timing::Options&) {
    return std::vector<timing::Measurement>(blocks.size(), {.cycles = 2});
  };
  EXPECT_THAT(failure_of([&] { training::calibrate(options); }), HasSubstr("too busy"));
  EXPECT_EQ(read_file(path), "the old model");
}

TEST(Calibration, NamesWhatIsWrongWithKeptTimings) {
  const Scratch scratch;
  const auto error = [&] {
    return shell(fmt::format("cyclecast calibrate --timings {} --output {}", scratch.path(),
                             scratch.path("new.model")))
        .err;
  };
  EXPECT_THAT(error(), HasSubstr("no .csv file"));
  scratch.write("a.csv", training::timings_text({{from_hex("90"), 0.25}}, "skylake"));
  scratch.write("b.csv", "hex,cycles\n90,0.25\n");
  EXPECT_THAT(error(), HasSubstr("b.csv:1: "));
  scratch.write("b.csv", training::timings_text({}, "znver3"));
  EXPECT_THAT(error(), HasSubstr("b.csv: it was timed on znver3"));
  EXPECT_THAT(shell("cyclecast calibrate --from skylak").err, HasSubstr("skylake"));
}

TEST(Versions, OfABlockKeepItsDependences) {
  // imul rax, rax; add rax, rcx; xor edx, edx; mov [rsi], rax; mov rdi, [rdi]; and three more
  const std::vector<Bytes> versions =
      timing::other_versions(from_hex("480fafc04801c831d2488906488b3f480fafdb480fafc94831ed"));
  ASSERT_GE(versions.size(), 2);
  for (const Bytes& version : versions)
    EXPECT_THAT(to_hex(version), ::testing::ContainsRegex("480fafc0.*4801c8.*488906.*488b3f"));
  EXPECT_THAT(timing::other_versions(from_hex("504801c858")), ::testing::IsEmpty());  // It pushes.
}

TEST(Calibration, OneOfTheOldProtocolOpensAndAdvisesCalibratingAgain) {
  const Scratch scratch;
  const auto predict_with = [&](const char* protocol) {
    write_file_atomically(
        scratch.path("cyclecast/skylake.model"),
        cost::cpu_model_text(cost::unfitted_model("skylake"), {{"protocol", protocol}}));
    return shell(fmt::format("XDG_DATA_HOME={} cyclecast predict --mcpu skylake --hex 480fafc9",
                             scratch.path()));
  };
  const Outcome old = predict_with("1");
  EXPECT_THAT(old.out, HasSubstr("3.00"));
  EXPECT_THAT(old.out + old.err, HasSubstr("run `cyclecast calibrate` again"));
  const Outcome present = predict_with("2");
  EXPECT_THAT(present.out + present.err, Not(HasSubstr("again")));
}

}  // namespace
}  // namespace cyclecast::testing
