// `estimate` on source and on ELF files.
#include "estimate/estimating.h"
#include "program/input/objects/block_map.h"
#include "support/files.h"

namespace cyclecast::testing {
namespace {

Json estimate_of(const std::string& source, const std::string& options = "",
                 const std::string& flags = "") {
  const Scratch scratch;
  return json_of(fmt::format("cyclecast estimate {} {}", scratch.write("a.c", source), options),
                 flags);
}

Json profiled_estimate_of(const std::string& program) {
  const Scratch scratch;
  scratch.write("a.c", program);
  return json_of("cd " + scratch.path() + R"( &&
      clang-22 -O2 -fprofile-generate a.c && LLVM_PROFILE_FILE=raw ./a.out &&
      llvm-profdata-22 merge raw -o data && cyclecast estimate a.c)",
                 "-fprofile-use=data");
}

TEST(Estimate, ALoopCostsItsChainTimesItsTrips) {
  const Json output = estimate_of(multiplies, "--trip-count a.c:5=1000");
  EXPECT_EQ(output["frequencies"], "the plugin's predictions");
  const Json function = function_in(output, "power"), loop = function["loops"][0];
  EXPECT_NEAR(function["cycles"], 4000, 400);
  EXPECT_NEAR(loop["cycles_per_iteration"], 4, 0.1);
  EXPECT_EQ(loop["bottleneck"], "dependences");
  EXPECT_EQ(loop["trip_source"], "user");
  EXPECT_EQ(function["lines"][0]["line"], 5);
  EXPECT_THAT(estimate_of(multiplies).dump(), HasSubstr("trip count of one loop is unknown"));
}

TEST(Estimate, AMispredictionCostsWhatTheCoreSays) {
  const Scratch scratch;
  const std::string source =
      scratch.write("a.c", "void g(int); int f(int x) { if (x & 1) g(x); return x; }");
  const auto lost_on = [&](const char* cpu) -> double {
    const Outcome outcome =
        shell(fmt::format("cyclecast estimate {} --json --mcpu {}", source, cpu));
    return function_in(Json::parse(outcome.out), "f")["misprediction_cycles"];
  };
  // The cores' descriptions give 16 cycles for Zen 2, and 13 for Zen 4. A load takes 4 on both.
  EXPECT_NEAR(lost_on("znver2") / lost_on("znver4"), 20.0 / 17, 0.05);
}

TEST(Estimate, GivesAFormulaWhereTheCompilerKnowsTheTripCount) {
  const Json output = estimate_of(std::string(multiplies) + R"(
    struct grid { long rows, columns; };
    long nest(const struct grid* g, long x) {
      for (long i = 0; i < g->rows; i++)
        for (long j = 0; j < g->columns; j++) x = x * x + j;
      return x;
    }
    int sum(int* p, long n) { int s = 0; for (long i = 0; i < n; i++) s += p[i]; return s; }
    int length(const int* p) { int n = 0; while (p[n]) n++; return n; })");
  const auto formula = [&](const char* name) {
    return function_in(output, name).value("formula", "");
  };
  using ::testing::MatchesRegex;
  EXPECT_THAT(formula("power"), MatchesRegex(R"([0-9.]+ \+ 4(\.1)? × n)"));
  EXPECT_THAT(formula("nest"), ::testing::EndsWith(" × g->rows × g->columns"));
  EXPECT_THAT(formula("sum"), MatchesRegex(R"([0-9.]+ \+ 0\.[0-9]+ × n)"));
  EXPECT_EQ(function_in(output, "sum")["loops"][0]["vector_width"], 4);
  EXPECT_EQ(formula("length"), "");
  EXPECT_EQ(function_in(output, "length")["is_guess"], true);
}

TEST(Estimate, StoredObjectsOfBothKindsOpen) {
  // Both are of `multiplies`. The first was built before there was a section of facts.
  const Json old = json_of("cyclecast estimate tests/estimate/without-facts.o");
  EXPECT_EQ(old["frequencies"], "the plugin's predictions");
  EXPECT_NEAR(old["functions"][0]["loops"][0]["cycles_per_iteration"], 4, 0.2);
  EXPECT_THAT(old["notes"].dump(), HasSubstr("lack the plugin's metadata"));
  EXPECT_THAT(json_of("cyclecast estimate tests/estimate/facts-1.o")["functions"][0].dump(),
              HasSubstr("4 × argument2"));
}

TEST(Estimate, NoDamagedMapOrFactEndsTheProcess) {
  const std::string good = read_file(SOURCE_DIR "/tests/estimate/facts-1.o");
  std::size_t refused = 0;
  for (std::size_t at = 0; at + 5 <= good.size(); at += 3) {
    // As a variable-length number, this is a count of four billion.
    const std::string damaged = std::string(good).replace(at, 5, "\xff\xff\xff\xff\x0f");
    refused += failure_of([&] {
                 input::read_block_map(damaged, "a.o");
               }).starts_with("a.o: damaged block address map");
  }
  EXPECT_GT(refused, 5);
}

TEST(Estimate, AFunctionCanBeNamedWithoutItsNamespace) {
  const Json output = estimate_of(fmt::format("namespace demo {{{}}}", multiplies),
                                  "--symbol power --trip-count power=1000", "-xc++");
  EXPECT_EQ(output["functions"][0]["loops"][0]["trips"], 1000);
}

TEST(Estimate, AGivenTripCountIsOfTheSourceNotOfTheVectorLoop) {
  const Json loop = estimate_of(
      "int sum(int* p, long n) { int s = 0; for (long i = 0; i < n; i++) s += p[i]; return s; }",
      "--trip-count sum=8000")["functions"][0]["loops"][0];
  EXPECT_EQ(loop["copies"], 8);
  EXPECT_EQ(loop["trips"], 1000);
}

TEST(Estimate, ReadsConstantTripCountsAndAddsCallees) {
  const std::string source = R"(
    static __attribute__((noinline)) long step(long x) { return x * x / 7; }
    long many(long x) { for (int i = 0; i < 5000; i++) x = step(x + i); return x; })";
  for (const char* flags : {"", "-ffunction-sections"}) {
    const Json output = estimate_of(source, "--trip-count 3", flags);
    const Json many = function_in(output, "many");
    EXPECT_EQ(many["loops"][0]["trips"], 5000);
    EXPECT_NEAR(many["cycles"].get<double>() - many["self_cycles"].get<double>(),
                5000 * function_in(output, "step")["cycles"].get<double>(), 5);
  }
}

TEST(Estimate, SaysWhatItAssumesAndStaysFinite) {
  const Json output = estimate_of(R"(
    int puts(const char*);
    int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) * fibonacci(n - 2); }
    int greet(void) { return puts("hello"); }
    int apply(int (*f)(void)) { return f() + 1; }
    void spin(volatile int* p) { for (;;) ++*p; }
    void nothing(void) { __builtin_unreachable(); }
    int tangle(int x, volatile int* p) { if (x) goto b; a: ++*p; b: if (*p & x) goto a; return x; })");
  for (const auto& [name, note] : {std::pair("fibonacci", "Recursion"),
                                   {"greet", "alone: puts"},
                                   {"apply", "indirect call"},
                                   {"spin", "endless loop"},
                                   {"tangle", "is unknown"}})
    EXPECT_THAT(function_in(output, name)["notes"].dump(), HasSubstr(note));
  for (const Json& function : output["functions"]) EXPECT_LT(function["cycles"].get<double>(), 1e4);
}

TEST(Estimate, EveryFormOfInputGivesTheSameCycles) {
  const Scratch scratch;
  scratch.write("a b.c", multiplies);
  scratch.write("compile_commands.json", R"([{"directory": ".", "file": "a b.c",
      "command": "ccache gcc -O2 -Wlogical-op -Werror -MD -MF x.d -o x.o -c \"a b.c\""}])");
  const std::string there = "cd " + scratch.path() + " && ";
  const Outcome built = shell(there + R"sh(C="clang-22 -O2 -Werror $(cyclecast flags --estimate)" &&
      $C -c a*.c -o a.o && $C -shared a*.c -o a.so &&
      clang-22 -O2 $(cyclecast flags --estimate --lto) -flto=thin -fuse-ld=lld -shared a*.c -o lto.so &&
      clang-22 -O2 -Xclang -disable-llvm-passes -S -emit-llvm a*.c -o a.ll)sh");
  ASSERT_EQ(built.status, 0) << built.err;
  const double expected = json_of(there + "cyclecast estimate a*.c")["functions"][0]["cycles"];
  for (const char* input : {"compile_commands.json", ".", "a.o", "a.so", "lto.so", "a.ll"})
    EXPECT_NEAR(function_in(json_of(there + "cyclecast estimate " + input), "power")["cycles"],
                expected, 0.02 * expected)
        << input;
  EXPECT_FALSE(std::filesystem::exists(scratch.path("x.d")));
}

TEST(Estimate, UsesARealProfileWhereTheBuildHasOne) {
  const Json output =
      profiled_estimate_of(std::string("__attribute__((noinline))") + multiplies +
                           "int main(int n, char** v) { return power(n, 777 * n) == 0; }");
  EXPECT_EQ(output["frequencies"], "a real profile");
  EXPECT_NEAR(function_in(output, "power")["loops"][0]["trips"], 777, 10);
}

TEST(Estimate, TheVersionsOfAProfiledLoopShareItsIterations) {
  const Json output = profiled_estimate_of(R"(
    __attribute__((noinline)) void leftovers_first(const int* from, const int* end, char* to) {
      #pragma clang loop vectorize(disable) unroll_count(4)
      while (from < end) *to++ = *from++;
    }
    __attribute__((noinline)) void two_vector_loops(const char* from, unsigned long n, char* to) {
      for (unsigned long i = 0; i < n; i++) to[i] = from[i] > 9 ? from[i] + 3 : from[i];
    }
    int numbers[256];
    char text[256], copy[256];
    int main(int n, char** v) {
      for (int i = 0; i < 1000; i++) {
        leftovers_first(numbers, numbers + 256 * n, text);
        two_vector_loops(text, 256 * n, copy);
      }
    })");
  for (const char* name : {"leftovers_first", "two_vector_loops"}) {
    const Json loops = function_in(output, name)["loops"];
    double iterations = 0;
    for (const Json& loop : loops)
      iterations += loop["trips"].get<double>() * loop["copies"].get<int>();
    EXPECT_GT(loops.size(), 1) << name;
    EXPECT_NEAR(iterations, 256, 25) << name;
  }
}

TEST(Estimate, AnAssertionLeavesALoopItsUsualTrips) {
  const Json output = estimate_of(R"(
    #include <assert.h>
    int sum(int* p, long n) { int s = 0;
      for (long i = 0; i < n; i++) {
        assert(p[i] >= 0);
        s += p[i]; }
      return s; })");
  const Json loop = output["functions"][0]["loops"][0];
  EXPECT_EQ(loop["trips"].get<double>() * loop["copies"].get<int>(), 32);
}

TEST(Estimate, ALoopThatIsEnteredInItsMiddleCostsNoMore) {
  // The test after the vector loop is merged with the one that closes the scalar loop.
  const Json loops = estimate_of(R"(
    int squares(const int* values, unsigned long count) {
      int sum = 0;
      for (unsigned long i = 0; i < count; i++) sum += values[i] * values[i];
      return sum;
    })")["functions"][0]["loops"];
  ASSERT_EQ(loops.size(), 2);
  for (const Json& loop : loops) EXPECT_LT(loop["cycles_per_iteration"], 9);
}

TEST(Estimate, UnrollingAnOuterLoopDoesNotMultiplyTheInnerOne) {
  const std::string source = R"(
    void spread(char* table, unsigned count, unsigned step, unsigned mask, unsigned last) {
      unsigned place = 0;
      for (unsigned i = 0; i < count; i++) {
        table[place] = 1;
        do place = (place + step) & mask;
        while (place > last);
      }
    })";
  const auto cycles = [&](const char* flags) {
    return estimate_of(source, "--trip-count 32", flags)["functions"][0]["cycles"].get<double>();
  };
  EXPECT_NEAR(cycles("-O3 -march=x86-64-v3") / cycles("-fno-unroll-loops"), 1, 0.5);
}

TEST(Estimate, AConditionalTailCallSharesTheFlowWithTheRest) {
  const Json output = estimate_of(
      std::string("__attribute__((noinline))") + multiplies +
          "unsigned long either(long x, long n) { return x ? power(x, n) : power(n, n) + 1; }",
      "--trip-count 1000", "-Os");
  EXPECT_NEAR(function_in(output, "either")["cycles"], function_in(output, "power")["cycles"], 50);
}

TEST(Estimate, BadInputGetsItsCause) {
  const Scratch scratch;
  scratch.write("good.c", multiplies);
  scratch.write("bad.c", "int f(void) { return oops; }");
  scratch.write("empty.c", "");
  scratch.write("notes.txt", "text");
  scratch.write("cut.json", R"([{"directory": ")");
  const std::string there = "cd " + scratch.path() + " && ";
  ASSERT_EQ(shell(there + "clang-22 -c good.c && head -c 300 good.o >cut.o").status, 0);
  for (const auto& [arguments, cause] :
       {std::pair("bad.c", "bad.c:1:22: error: use of undeclared identifier 'oops'"),
        {"good.o", "cyclecast flags --estimate"},
        {"cut.o", "cut.o: damaged or cut-off"},
        {"empty.c", "no function"},
        {"notes.txt", "notes.txt: not C, C++"},
        {"cut.json", "cut.json: "},
        {"missing.c", "missing.c"},
        {"good.c --symbol nonesuch", "no function is called nonesuch"}}) {
    const Outcome outcome = shell(there + "cyclecast estimate --mcpu haswell " + arguments);
    EXPECT_EQ(outcome.status, 1) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(shell(there + "cyclecast estimate good.c --trip-count nan").status, 2);
}

TEST(Estimate, NamesAnInstructionThatTheCpuLacks) {
  const Scratch scratch;
  const Outcome outcome =
      shell("cyclecast estimate --mcpu nehalem " +
            scratch.write("a.c", "float f(float x) { return x * x; }") + " -- -mavx");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("nehalem does not have `vmulss"));
}

}  // namespace
}  // namespace cyclecast::testing
