// What real compilers, assemblers and disassemblers print gives the regions of the binary itself.
#include <fmt/core.h>

#include <set>

#include "program/input/objects/harvest.h"
#include "program/input/reading.h"
#include "support/files.h"

namespace cyclecast::testing {
namespace {

constexpr const char* kernels = SOURCE_DIR "/tests/program/input/sources/kernels.cc";

class RealTools : public ::testing::Test {
 protected:
  void SetUp() override {
#ifndef __x86_64__
    GTEST_SKIP() << "the host's compilers do not make x86-64 code";
#endif
  }

  /// What the command prints when it is run in the scratch folder.
  std::string output_of(const std::string& command) const {
    const Outcome outcome = shell(fmt::format("cd {} && {}", scratch.path(), command));
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
    return outcome.out;
  }

  std::string build_library(std::string_view compiler = "g++ -O2") const {
    return output_of(fmt::format("{} -g -fPIC -shared {} -o k.so && cat k.so", compiler, kernels));
  }

  Scratch scratch;
};

class Compilers : public RealTools, public ::testing::WithParamInterface<const char*> {};

INSTANTIATE_TEST_SUITE_P(, Compilers,
                         ::testing::Values("g++ -O0", "g++ -O2", "g++ -O3 -march=cascadelake",
                                           "clang++-22 -O2 -march=haswell"));

TEST_P(Compilers, AssemblyAndDisassemblyMatchTheObjectFile) {
  const std::string compile = fmt::format("{} -fPIC {}", GetParam(), kernels);
  const std::string object = output_of(compile + " -g -c -o k.o && cat k.o");
  const std::string expected = hex_of(object);
  ASSERT_GE(regions_of(object).size(), 6);
  std::vector<std::string> commands = {
      compile + " -g -S -o - | tee k.s",
      compile + " -S -masm=intel -fverbose-asm -o - | tee intel.s",
      "objdump -dr k.o",
      "objdump -drwC -Mintel k.o",
      "objdump -drSl --no-show-raw-insn k.o",
      "objdump -dr -Mintel --no-show-raw-insn k.o",
      "objdump -dr --visualize-jumps=color k.o",
      "objdump -dr --prefix-addresses k.o",
      "objdump -dr --no-addresses k.o",
      "llvm-objdump-22 -dr k.o",
      "llvm-objdump-22 -drSlC --no-show-raw-insn k.o",
      "llvm-objdump-22 -dr -Mintel --no-show-raw-insn --symbolize-operands k.o"};
  if (compile.starts_with("g++"))
    commands.insert(commands.end(), {"as -al k.s", "as -alh intel.s"});
  for (const std::string& command : commands)
    EXPECT_EQ(hex_of(output_of(command)), expected) << command;

  // Compiler Explorer drops the directives and demangles.
  const std::string pasted = output_of(R"(grep -Ev '^\s+\.[a-z]' intel.s | c++filt)");
  const flow::Selection mix{.symbol = "demo::mix"};
  EXPECT_EQ(hex_of(pasted, mix), hex_of(object, mix));
  for (const std::string& form : {object, output_of("cat k.s"), output_of("objdump -dl k.o")}) {
    const flow::Region loop = regions_of(form, mix).at(0);
    EXPECT_THAT(loop.function, ::testing::StartsWith("demo::mix(unsigned int const*"));
    EXPECT_THAT(loop.source_file, ::testing::EndsWith("kernels.cc"));
    EXPECT_EQ(loop.source_line, 8);
  }
}

TEST_P(Compilers, ALibraryMatchesItsDisassemblyAndItsStrippedCopy) {
  const std::string library = build_library(GetParam());
  for (const char* command : {"objdump -d k.so", "objdump -d --no-show-raw-insn k.so"})
    EXPECT_EQ(hex_of(output_of(command)), hex_of(library)) << command;
  const flow::Selection visit{.symbol = "demo::visit"};
  // gdb lists a function's cold part last, wherever it lies.
  const auto bytes_of = [](const std::vector<flow::Region>& regions) {
    std::multiset<Bytes> all;
    for (const flow::Region& region : regions)
      all.emplace(region.bytes.begin(), region.bytes.end());
    return all;
  };
  EXPECT_EQ(bytes_of(regions_of(output_of("gdb -batch -nx -ex 'disassemble demo::visit' k.so"))),
            bytes_of(regions_of(library, visit)));
  const flow::Selection trace{.symbol = "demo::trace"};
  EXPECT_EQ(hex_of(output_of("gdb -batch -nx -ex 'disassemble /rm demo::trace' k.so")),
            hex_of(library, trace));
  EXPECT_EQ(hex_of(output_of("strip k.so && cat k.so"), trace), hex_of(library, trace));
}

TEST_F(RealTools, NasmSourceListingAndObjectAgree) {
  const std::string source = R"(default rel
global sum
extern helper
section .data
table: times 40 db 7
section .text
sum:    mov     rcx, 100
        align   16
.next:  add     eax, [table]
        mov     rdx, 0x1122334455667788
        call    helper
        times 3 nop
        dec     ecx
        jnz     .next
        ret
)";
  scratch.write("sum.asm", source);
  const std::string expected = hex_of(output_of("nasm -f elf64 -l sum.lst sum.asm && cat sum.o"));
  EXPECT_EQ(expected, "03050000000048ba8877665544332211e800000000909090ffc975e4");
  for (const char* command : {"cat sum.asm", "cat sum.lst", "objdump -d sum.o"})
    EXPECT_EQ(hex_of(output_of(command)), expected) << command;
}

TEST_F(RealTools, DumpsGiveTheirBytes) {
  const std::string hex = hex_of(read_file(case_path("mix.hex")));
  const Bytes bytes = from_hex(hex);
  scratch.write("raw", std::string(bytes.begin(), bytes.end()));
  for (const char* command :
       {"xxd", "xxd -g1 -u", "xxd -p", "xxd -i", "xxd -e", "od -An -tx1", "od -tx1", "od -Ax -tx1z",
        "od -x", "ndisasm -b64", "objdump -D -bbinary -mi386:x86-64"})
    EXPECT_EQ(hex_of(output_of(fmt::format("{} raw", command))), hex) << command;
}

TEST_F(RealTools, ACutOffOrForeignElfFileIsAnError) {
  std::string library = build_library();
  for (std::size_t size = 4; size < library.size(); size += size / 8 + 1)
    ASSERT_THAT(hex_of(library.substr(0, size)), HasSubstr("in: damaged or cut-off ELF file"))
        << size;
  library[18] = static_cast<char>(183);
  EXPECT_THAT(hex_of(library), HasSubstr("for AArch64"));
}

TEST_F(RealTools, HarvestSamplesAStrippedLibrary) {
  const Bytes loop =
      regions_of(build_library("g++ -O2 -fvisibility=hidden"), {.symbol = "mix"}).at(0).bytes;
  output_of("strip k.so");
  const input::Harvest all = input::harvest(scratch.path("k.so"), 1000, 1);
  EXPECT_THAT(all.loops, Contains(loop));
  EXPECT_THAT(all.blocks, Contains(Bytes(loop.begin(), loop.end() - 2)));
  EXPECT_EQ(std::set(all.blocks.begin(), all.blocks.end()).size(), all.blocks.size());
  const std::vector<Bytes> few = input::harvest(scratch.path("k.so"), 5, 1).blocks;
  EXPECT_EQ(few, std::vector(all.blocks.begin(), all.blocks.begin() + 5));
  EXPECT_NE(few, input::harvest(scratch.path("k.so"), 5, 2).blocks);
}

}  // namespace
}  // namespace cyclecast::testing
