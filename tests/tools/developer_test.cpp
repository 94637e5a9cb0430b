#include "blocks.h"
#include "cost/model/model_file.h"

namespace cyclecast::testing {
namespace {

TEST(Tables, HaveNotDriftedFromLlvmAndZydis) {
  const Scratch scratch;
  if (!zydis_listed_the_forms) {
    // The tool stops once it has listed the forms, which must include all of ours.
    const Outcome lost =
        shell(fmt::format("cyclecast-tables {0}; cut -f1-3 {0}/forms.tsv >{0}/new; cut -f1-3 "
                          "models/forms.tsv | grep -cvxFf {0}/new",
                          scratch.path()));
    EXPECT_EQ(lost.out, "0\n") << lost.err;
    return;
  }
  const Outcome outcome = shell("cyclecast-tables " + scratch.path() +
                                " && diff -rq --exclude=calibrated --exclude=fitted "
                                "--exclude=cores --exclude='branch*' --exclude=calls.model "
                                "--exclude='*.md' models " +
                                scratch.path());
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err << "Run: cyclecast-tables models";
}

TEST(Tables, ShipACalibrationWithTheFormsThatItsHostLacked) {
  const Scratch scratch;
  const auto row_in = [](const cost::CpuModel& cpu, std::string_view form) {
    return cpu.row_of(x86::find_form(form).value());
  };
  cost::CpuModel calibration = cost::shipped_model("raptorlake");
  const std::string shipped = scratch.write("shipped.model", cost::cpu_model_text(calibration, {}));
  EXPECT_THAT(shell("cyclecast-tables ship " + shipped + " " + scratch.path()).err,
              HasSubstr("not made by `cyclecast calibrate`"));

  calibration.identity.source = cost::calibrated_source;
  calibration.parameters.window = 300;
  calibration.parameter_layers["window"] = Layer::measured;
  cost::FormCost multiply = calibration.cost(row_in(calibration, "imul r64, r64"));
  multiply.latency = 7;
  calibration.assign(*x86::find_form("imul r64, r64"), calibration.add_row(multiply));
  calibration.restrict_to({"sse2"});
  const std::string path = scratch.write("mine.model", cost::cpu_model_text(calibration, {}));
  ASSERT_EQ(shell("cyclecast-tables ship " + path + " " + scratch.path()).status, 0);

  const std::string output = scratch.path("calibrated/alderlake.model");
  const cost::CpuModel model = cost::parse_cpu_model(read_file(output), output);
  EXPECT_EQ(model.parameters.window, 300);
  EXPECT_EQ(model.cost(row_in(model, "imul r64, r64")).latency, 7);
  const cost::FormCost& permute = model.cost(row_in(model, "vpermd ymm, ymm, ymm"));
  EXPECT_EQ(model.name_of(model.port_sets()[permute.uses[0].group]), "p5");
}

#if defined(__x86_64__)
TEST(SearchExample, FindsFasterCode) {
  const std::string out =
      shell(
          "example-search --mcpu skylake --no-timing --edits 200000 'imul eax, edi, 3; add eax, 0'")
          .out;
  EXPECT_THAT(out, HasSubstr("add eax, 0\nfinalist lea eax, [rdi + 2*rdi]\n"));
  EXPECT_THAT(out, HasSubstr("not a proof"));
}

TEST(SearchExample, RefusesWhatItCannotRun) {
  for (const auto& [text, cause] : {std::pair("mov eax, edi; div esi", "instruction 2: "),
                                    {"add eax, edi", "from nothing but edi and esi"}})
    EXPECT_THAT(shell(fmt::format("example-search --mcpu skylake '{}'", text)).err,
                HasSubstr(cause));
}
#endif

}  // namespace
}  // namespace cyclecast::testing
