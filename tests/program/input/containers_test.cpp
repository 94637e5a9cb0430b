// One function in every kind of object file, library and archive, and the ways to choose a loop.
#include <sstream>

#include "program/input/reading.h"
#include "support/files.h"
#include "support/stored_file.h"

namespace cyclecast::testing {
namespace {

/// The loops of `square` and `triple`, in code that every target's assembler takes.
constexpr const char* square_loop = "0fafc0ffca75f9";
constexpr const char* triple_loop = "8d0440ffca75f9";

class Containers : public ::testing::Test {
 protected:
  /// Runs the script in a scratch folder, where `make TARGET FILE` compiles the two functions.
  Outcome run(const std::string& script) const {
    scratch.write("two.c", R"(
      #define LOOP(work) __asm__ volatile("1: " work "; dec %1; jnz 1b" : "+a"(x), "+d"(n)); return x
      int square(int x, int n) { LOOP("imul %0, %0"); }
      int triple(int x, int n) { LOOP("lea (%q0,%q0,2), %0"); }
      int main(void) { return square(0, 300000) + triple(0, 100000); })");
    return shell(
        fmt::format("set -e; cd {}; PATH=$PATH:/usr/lib/llvm-22/bin\n"
                    "make() {{ clang -O0 -mno-relax-all -g -fasynchronous-unwind-tables "
                    "--target=$1 -c two.c -o $2; }}\n{}",
                    scratch.path(), script));
  }

  Json blocks(const std::string& arguments) const {
    const Outcome outcome = run("cyclecast predict --mcpu znver3 --json " + arguments);
    EXPECT_EQ(outcome.status, 0) << arguments << outcome.err;
    return Json::parse(outcome.out).at("blocks");
  }

  std::vector<std::string> loops(const std::string& arguments) const {
    std::vector<std::string> all;
    for (const Json& block : blocks("--loops " + arguments)) all.push_back(block["hex"]);
    return all;
  }

  Scratch scratch;
};

TEST_F(Containers, AllGiveTheSameBytesAndCycles) {
  const Outcome built = run(R"(
      make x86_64-linux-gnu elf.o; make x86_64-windows-msvc coff.obj; make x86_64-apple-macos mach.o
      echo 'int other(void) { return 0; }' | clang --target=arm64-apple-macos -xc -c - -o arm.o
      llvm-lipo -create arm.o mach.o -output universal.o
      llvm-ar rc elf.a elf.o; llvm-lib /out:coff.lib coff.obj; llvm-ar --format=darwin rc mach.a mach.o
      ld.lld -shared elf.o -o elf.so
      lld-link /dll /noentry /nodefaultlib /export:square coff.obj /out:stripped.dll
      ld64.lld -dylib -arch x86_64 -platform_version macos 13 13 mach.o -o mach.dylib
      llvm-objcopy --only-keep-debug elf.so elf.debug; ld.lld -e main elf.o -o linked
      llvm-objcopy --only-keep-debug linked linked.debug
      llvm-objcopy --strip-all --add-gnu-debuglink=linked.debug linked)");
  ASSERT_EQ(built.status, 0) << built.err;
  for (const char* file : {"elf.o", "coff.obj", "mach.o", "universal.o", "elf.a", "coff.lib",
                           "mach.a", "elf.so", "stripped.dll", "mach.dylib", "linked"}) {
    const Json found = blocks(fmt::format("{} --symbol square", file));
    ASSERT_EQ(found.size(), 1) << file;
    EXPECT_EQ(found[0]["hex"], square_loop) << file;
    EXPECT_NEAR(found[0]["cycles"].get<double>(), 3, 0.1) << file;
    EXPECT_THAT(loops(file), ElementsAre(square_loop, triple_loop)) << file;
  }
  EXPECT_THAT(run("cyclecast predict arm.o").err, HasSubstr("not x86-64"));
}

TEST_F(Containers, ALoopIsChosenByGlobAddressOrRank) {
  ASSERT_EQ(run("make x86_64-linux-gnu two.o; ld.lld -e main two.o -o two").status, 0);
  EXPECT_THAT(loops("two --symbol 'tr*'"), ElementsAre(triple_loop));
  EXPECT_THAT(loops("two --top 1"), ElementsAre(square_loop));
  EXPECT_THAT(loops("two --address $(llvm-objdump -d two | awk '/lea/ { print $1 }' | tr -d :)"),
              ElementsAre(triple_loop));
}

#ifdef __x86_64__
TEST_F(Containers, AProfileRanksLoopsByTheirShareOfTheRun) {
  const Outcome built = run(R"(
      clang -O0 -mno-relax-all -gdwarf-4 two.c -o two; cyclecast record -o run.json -- ./two
      sample() { printf 'two 7 1.5: 1000 cycles: %x %s+0x%x (%s)\n' $((0x555555554000 + 0x$3)) $1 \
        $((0x$3 - 0x$2)) $PWD/two; }
      place() { llvm-objdump -d two --disassemble-symbols=$1 |
        awk '/>:$/ { start = $1 } /decl/ { print start, $1 }' | tr -d :; }
      { sample square $(place square); for i in 1 2 3; do sample triple $(place triple); done; } >script)");
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_THAT(loops("two --profile run.json"), ElementsAre(square_loop, triple_loop));
  EXPECT_THAT(loops("--profile run.json --top 1"), ElementsAre(square_loop));
  EXPECT_THAT(loops("two --profile script"), ElementsAre(triple_loop, square_loop));
  EXPECT_EQ(blocks("two --profile script")[0]["share"], 0.75);
}

TEST_F(Containers, GccsBytecodeIsNotLeftOutWithoutAWord) {
  ASSERT_EQ(
      run("gcc -c -flto two.c -o lto.o && gcc -c two.c -o plain.o && ar rc mixed.a *.o").status, 0);
  EXPECT_THAT(run("cyclecast predict --mcpu skylake mixed.a").err,
              HasSubstr("1 of its members were compiled with -flto"));
  EXPECT_THAT(run("cyclecast predict lto.o").err, HasSubstr("compile it without -flto"));
}

/// A perf.data with one event, in which process 7 maps `path` and is sampled at these offsets in
/// it.
std::string perf_data(std::string path, std::initializer_list<std::uint64_t> offsets) {
  const auto words = [](std::initializer_list<std::uint64_t> all) {
    return std::string(reinterpret_cast<const char*>(all.begin()), 8 * all.size());
  };
  const auto record = [&](std::uint64_t kind, const std::string& body) {
    return words({kind | (8 + body.size()) << 48}) + body;
  };
  constexpr std::uint64_t base = 0x555555554000, process = 7, mapping = 1, sample = 9;
  constexpr std::uint64_t header_size = 104, event_size = 80, address_and_process = 3;
  path.resize(path.size() / 8 * 8 + 8);
  std::string records = record(mapping, words({process, base, 1 << 20, 0}) + path);
  for (const std::uint64_t offset : offsets)
    records += record(sample, words({base + offset, process}));
  return "PERFILE2" +
         words({header_size, event_size, header_size, event_size, header_size + event_size,
                records.size(), 0, 0, 0, 0, 0, 0}) +
         words({0, 0, 0, address_and_process, 0, 0, 0, 0, 0, 0}) + records;
}

TEST_F(Containers, APerfDataNamesItsOwnFilesAndIsRefusedIfCutOff) {
  std::istringstream places(run(R"(
      clang -O0 -mno-relax-all -fuse-ld=bfd -pie two.c -o two; echo $PWD/two
      for name in square triple; do
        llvm-objdump -d two --disassemble-symbols=$name | awk -F: '/decl/ { print $1 }'
      done)")
                                .out);
  std::string path;
  std::uint64_t square = 0, triple = 0;
  ASSERT_TRUE(places >> path >> std::hex >> square >> triple);
  write_file_atomically(path + ".data", perf_data(path, {triple, square, triple, triple}));
  EXPECT_THAT(loops("--profile two.data"), ElementsAre(triple_loop, square_loop));
  EXPECT_EQ(blocks("--profile two.data")[0]["share"], 0.75);
  EXPECT_THAT(run("head -c -4 two.data >cut; cyclecast predict --profile cut").err,
              HasSubstr("cut: damaged or cut-off perf.data"));
}
#endif

TEST(Names, AreDemangledAsTheirLanguagesWriteThem) {
  for (const auto& [symbol, name] :
       {std::pair{"_ZN4demo5power17h0123456789abcdefE", "demo::power"},
        {"\"_ZN4core3ptr29drop_in_place$LT$demo..Id$GT$17h0123456789abcdefE\"",
         "core::ptr::drop_in_place<demo::Id>"},
        {"\"?power@demo@@YAHHH@Z\"", "demo::power(int, int)"}})
    EXPECT_THAT(regions_of(fmt::format("{}:\n1: decl %edx\njne 1b\nret\n", symbol)).at(0).function,
                HasSubstr(name));
}

TEST(WhatIf, ALatencyCanBeAssumedInACommentOrForEveryLoad) {
  const std::string predict = "cyclecast predict --mcpu znver3 ";
  EXPECT_THAT(shell(predict + "tests/cases/listings/mca_latency_comment.s").out,
              ::testing::StartsWith("40.00 cycles"));
  EXPECT_THAT(shell(predict + "--hex 488b00 --load-latency 14").out,
              ::testing::StartsWith("14.00 cycles"));
}

}  // namespace
}  // namespace cyclecast::testing
