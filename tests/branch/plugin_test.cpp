// The plugin as users load it: into clang and opt, with the flags that the command prints.
#include <fmt/core.h>

#include <numeric>
#include <regex>

#include "branch/abstention.h"
#include "branch/running.h"
#include "support/files.h"

namespace cyclecast::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr const char* opt = "opt-22 -S -load-pass-plugin " BINARY_DIR "/lib/cyclecast-llvm22.so";

/// The sample's IR just after the pass has run.
std::string predicted_ir(const std::string& sample) {
  return run(fmt::format(
      "clang-22 -O2 $F -S -o $T/out.s -mllvm -print-after=cyclecast tests/cases/{} 2>&1", sample));
}

/// For each weighted instruction of the function, the share of its first successor in percent.
std::vector<double> percentages(const std::string& ir, const std::string& function) {
  const std::size_t start = ir.find(function + '(', ir.find("\ndefine"));
  const std::string body = ir.substr(start, ir.find("\n}", start) - start);
  const std::regex use(R"(!prof (!\d+))"), weight(R"(i32 (\d+))");
  std::vector<double> shares;
  for (std::sregex_iterator at(body.begin(), body.end(), use), end; at != end; ++at) {
    const std::size_t node = ir.find('\n' + at->str(1) + " = ");
    const std::string line = ir.substr(node, ir.find('}', node) - node);
    std::vector<double> weights;
    for (std::sregex_iterator each(line.begin(), line.end(), weight); each != end; ++each)
      weights.push_back(std::stod(each->str(1)));
    shares.push_back(100 * weights[0] / std::accumulate(weights.begin(), weights.end(), 0.0));
  }
  return shares;
}

struct Sample {
  const char* path;
  const char* output;
};
void PrintTo(const Sample& sample, std::ostream* stream) { *stream << sample.path; }

class PluginSample : public ::testing::TestWithParam<Sample> {};

TEST_P(PluginSample, KeepsValidIrAndItsOutputWhenPredictingAndCounting) {
  const auto [path, output] = GetParam();
  const char* compiler =
      std::string_view(path).ends_with(".c") ? "clang-22" : "clang++-22 -std=c++20";
  for (const char* flags : {"-O0 $F", "-O2 $F", "-O2 $(cyclecast flags --collect $T/counts)"})
    EXPECT_EQ(run(fmt::format("{} {} -fverify-intermediate-code -o $T/a tests/{}; $T/a", compiler,
                              flags, path)),
              output);
}

INSTANTIATE_TEST_SUITE_P(Cases, PluginSample,
                         ::testing::Values(Sample{"cases/branch_hints.cpp", "2 2\n"},
                                           Sample{"cases/branch_switch.c", "205 69 -99 883\n"},
                                           Sample{"cases/branch_exceptions.cpp", "17499 5000 1\n"},
                                           Sample{"cases/branch_setjmp.c", "498887 1\n"},
#ifdef __x86_64__
                                           Sample{"cases/branch_optnone.c", "735 11 15\n"},
#endif
                                           Sample{"cases/branch_unpredictable.c", "522370\n"},
                                           Sample{"branch/samples/awkward.cpp", "25 14 10\n"}));

TEST(Plugin, HintsStayAsWritten) {
  using ::testing::DoubleNear;
  const std::string ir = predicted_ir("branch_hints.cpp -std=c++20");
  EXPECT_THAT(percentages(ir, "expect_nullPKi"), ElementsAre(DoubleNear(99.95, 0.001)));
  EXPECT_THAT(percentages(ir, "expect_thirty_percenti"), ElementsAre(DoubleNear(30, 0.001)));
  EXPECT_THAT(percentages(ir, "attribute_on_negativei"), ElementsAre(DoubleNear(99.95, 0.001)));
  EXPECT_EQ(run("echo '__attribute__((cold)) void rare(void); void f(int *p) { if (p) rare(); }' | "
                "clang-22 -O2 $F -Rpass=cyclecast -xc -c -o $T/a.o - 2>&1"),
            "");
}

#ifdef __x86_64__
TEST(Plugin, LeavesOptnoneAndUnpredictableAlone) {
  EXPECT_THAT(percentages(predicted_ir("branch_optnone.c"), "@untouched"), IsEmpty());
  EXPECT_THAT(run("clang-22 -O2 $F -S -o - tests/cases/branch_unpredictable.c | "
                  "sed -n '/^search_marked:/,/Lfunc_end/p'"),
              HasSubstr("cmov"));
}
#endif

TEST(Plugin, LeavesACoinFlipOfASelectAlone) {
  EXPECT_THAT(percentages(predicted_ir("branch_unpredictable.c"), "@search_plain"), IsEmpty());
}

TEST(Plugin, WeighsEverySuccessorOfASwitch) {
  using ::testing::DoubleNear;
  const std::string ir = predicted_ir("branch_switch.c");
  EXPECT_EQ(percentages(ir, "@classify").size(), 1);
  EXPECT_THAT(percentages(ir, "@dead_default"), ElementsAre(DoubleNear(0, 0.001)));
  EXPECT_THAT(percentages(ir, "@hinted_case"), ElementsAre(DoubleNear(100.0 / 2003, 1e-6)));
}

TEST(Plugin, TakesEachClassOfWeightsFromTheChosenSource) {
  const auto remarks = [](const char* sources) {
    return run(fmt::format(R"(C="clang-22 -O2 -Rpass=cyclecast -o $T/a tests/cases/branch_switch.c"
        $C $(cyclecast flags --collect $T/counts); $T/a >/dev/null
        CYCLECAST_COUNTS=$T/counts CYCLECAST_SOURCES={} $C $F 2>&1 || true)",
                           sources));
  };
  EXPECT_EQ(remarks("all=none"), "");
  EXPECT_THAT(remarks("all=none,switches=counts"),
              ::testing::AllOf(HasSubstr("case 0 likeliest, with probability 33.3%"),
                               Not(HasSubstr("condition true"))));
  EXPECT_THAT(remarks("all=none,loops=counts"), HasSubstr("probability 99.7%"));
  EXPECT_THAT(remarks("all=none,loops=llvm"), HasSubstr("96.9% (LLVM: 96.9%)"));
  EXPECT_THAT(remarks("jumps=none"),
              HasSubstr("error: cyclecast: 'jumps=none' is not CLASS=SOURCE"));
}

TEST(Plugin, SkipsTheSitesThatAPatternNames) {
  const auto weighted_lines = [](const char* pattern) {
    return run(fmt::format(R"(printf '%s\n' 'void a(void); void f(int* p, int* q) {{' \
        'if (p) a();' 'if (q) a(); }}' 'void g(int* p) {{ if (p) a(); }}' >$T/a.c
        {{ CYCLECAST_SKIP='{}' clang-22 -O2 $(cyclecast flags --all-sites) -Rpass=cyclecast \
            -c -o $T/a.o $T/a.c 2>&1 || true; }} | sed -n 's/.*a.c:\(.\):.*remark.*/\1/p; /error/p')",
                           pattern));
  };
  EXPECT_EQ(weighted_lines(""), "2\n3\n4\n");
  EXPECT_EQ(weighted_lines("^f#"), "4\n");
  EXPECT_EQ(weighted_lines("^f#1$|^g#0$"), "2\n");
  EXPECT_THAT(weighted_lines("("), HasSubstr("'(', are no regular expression"));
}

TEST(Abstention, TheModelMustBeSurerToOverruleASureLlvm) {
  using branch::SiteClass;
  EXPECT_TRUE(abstains(SiteClass::branch, 0.45, 0.5));
  EXPECT_FALSE(abstains(SiteClass::branch, 0.35, 0.625));
  EXPECT_TRUE(abstains(SiteClass::branch, 0.35, 0.97));
  EXPECT_FALSE(abstains(SiteClass::branch, 0.2, 0.97));
  // Where both agree, the model may only add to LLVM's certainty.
  EXPECT_TRUE(abstains(SiteClass::branch, 0.9, 0.97));
  EXPECT_FALSE(abstains(SiteClass::branch, 0.98, 0.97));
  EXPECT_TRUE(abstains(SiteClass::select, 0.85, 0.5));
  EXPECT_FALSE(abstains(SiteClass::select, 0.05, 0.5));
}

TEST(Plugin, ALoopIsStillVectorized) {
  EXPECT_THAT(
      run("echo 'void add(int* a, int* b, long n) { for (long i = 0; i < n; i++) a[i] += b[i]; }' |"
          "clang-22 -O2 $F -Rpass=loop-vectorize -xc -c -o $T/a.o - 2>&1"),
      HasSubstr("vectorized loop"));
}

TEST(Plugin, OnlyAFunctionWithPredictionsIsTrustedLikeAProfile) {
  const auto counts = [](const char* condition) {
    return run(fmt::format(R"(echo 'int f(int* p) {{ if ({}) return -1; *p = 0; return 0; }}' |
        clang-22 -O2 $F -xc -S -emit-llvm -o - - | grep -c function_entry_count || true)",
                           condition));
  };
  EXPECT_EQ(counts("!p"), "1\n");
  EXPECT_EQ(counts("__builtin_expect(!p, 0)"), "0\n");
}

TEST(Plugin, WritesNothingWhenAProfileIsMadeOrAFreshOneIsUsed) {
  run(R"(C='clang-22 -O2 tests/cases/branch_setjmp.c'
      same() { $C "$@" -S -emit-llvm -o $T/plain.ll; $C "$@" $F -S -emit-llvm -o - | cmp - $T/plain.ll; }
      for kind in profile profile-instr; do
        same -f$kind-generate
        $C -f$kind-generate -o $T/a
        LLVM_PROFILE_FILE=$T/raw $T/a
        llvm-profdata-22 merge -o $T/merged $T/raw
        same -f$kind-use=$T/merged
      done)");
}

TEST(Plugin, IsRepeatableAndASecondRunChangesNothing) {
  run(fmt::format(R"(C='clang-22 -O2 -S -emit-llvm tests/cases/branch_switch.c'
      $C -o $T/plain.ll; $C $F -o $T/once.ll; $C $F -o - | cmp - $T/once.ll
      {0} -passes=verify <$T/once.ll >$T/same.ll
      {0} -passes=cyclecast <$T/once.ll | cmp - $T/same.ll
      {0} -passes=cyclecast <$T/plain.ll | grep -q cyclecast.done)",
                  opt));
}

TEST(Plugin, WorksWithLinkTimeOptimizationAssemblyAndWerror) {
  for (const char* link : {"", "-flto=thin -fuse-ld=lld", "-flto -fuse-ld=lld"})
    EXPECT_EQ(run(fmt::format(R"(C="clang-22 $(cyclecast flags --all-sites) -Werror"
        echo | $C -xassembler -c -o $T/empty.o -
        C="$C -O2"
        $C $(echo {0} | cut -d' ' -f1) -c -o $T/a.o tests/cases/branch_setjmp.c
        $C {0} -o $T/a $T/a.o; $T/a)",
                              link)),
              "498887 1\n");
}

TEST(Plugin, BothVersionsOfClangShowTheirPredictions) {
  for (const int version : {19, 22})
    for (const std::string& choice : {std::string(), fmt::format("--llvm {}", version)})
      EXPECT_THAT(run(fmt::format("clang-{} -O2 $(cyclecast flags {} --all-sites) -c "
                                  "-Rpass=cyclecast -o $T/a.o tests/cases/branch_setjmp.c 2>&1",
                                  version, choice)),
                  ::testing::ContainsRegex("setjmp.c:10:[0-9]+: remark: condition true with"));
}

TEST(Plugin, ABadModelIsADiagnostic) {
  const Scratch scratch;
  const std::string good = read_file(SOURCE_DIR "/models/branches.model");
  const auto with = [&](const std::string& from, const std::string& to) {
    return std::string(good).replace(good.find(from), from.size(), to);
  };
  for (const auto& [contents, cause] : std::vector<std::pair<std::string, const char*>>{
           {"", "not a cyclecast branch model"},
           {std::string(100000, '['), "not a cyclecast branch model"},
           {good.substr(0, good.size() - 1), "checksum"},
           {with("\"version\":2", "\"version\":9"), "newer"},
           {with("is_fcmp", "is_new"), "needs the feature 'is_new'"},
           {with("boosted", "svm"), "not made of trees"}}) {
    const Outcome outcome =
        shell(fmt::format("CYCLECAST_MODEL={} clang-22 -O2 $(cyclecast flags) -S -o - "
                          "tests/branch/samples/skewed.c",
                          scratch.write("model", contents)));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST(Flags, APathStaysOneWord) {
  EXPECT_EQ(run(R"(eval "clang-22 -O2 $(cyclecast flags --collect "$T/it's \$here") -c -o $T/a.o \
                         tests/branch/samples/skewed.c"; ls $T | grep here)"),
            "it's $here\n");
}

}  // namespace
}  // namespace cyclecast::testing
