#include <set>

#include "support/files.h"
#include "testing.h"
#include "timing/generate/probes.h"
#include "timing/generate/sequences.h"

namespace cyclecast::testing {
namespace {

using namespace timing;

const x86::Features features = {"sse3", "ssse3", "sse4.1", "sse4.2", "avx", "avx2", "fma", "bmi"};

std::vector<x86::Decoded> decode_all(ByteView bytes) {
  std::vector<x86::Decoded> block;
  for (; !bytes.empty(); bytes = bytes.subspan(block.back().info.length))
    if (ZYAN_FAILED(x86::decode_full(bytes, block.emplace_back()))) return {};
  return block;
}

bool uses_memory(const x86::Decoded& decoded) {
  return std::ranges::any_of(
      decoded.operands(), [&](const auto& operand) { return accesses_memory(decoded, operand); });
}

TEST(Sequences, HaveTheLengthAskedForAndOnlyTheCpusForms) {
  const Sequences sequences(features);
  std::set<std::string_view> forms;
  std::size_t with_memory = 0;
  for (std::size_t seed = 0; seed < 2000; ++seed) {
    const std::vector<x86::Decoded> block = decode_all(sequences.make(seed, 1 + seed % 16, false));
    ASSERT_EQ(block.size(), 1 + seed % 16);
    for (const x86::Decoded& decoded : block) {
      ASSERT_FALSE(uses_memory(decoded));
      const x86::Form& form = x86::forms()[x86::form_of(decoded).value()];
      ASSERT_EQ(x86::missing_feature(form.needs, features), "");
      forms.insert(form.name);
    }
    with_memory += std::ranges::any_of(decode_all(sequences.make(seed, 8, true)), uses_memory);
  }
  EXPECT_GE(forms.size(), 506);
  EXPECT_THAT(forms, ::testing::IsSupersetOf({"idiv r64", "sqrtsd xmm, xmm", "shl r32, cl"}));
  EXPECT_GT(with_memory, 1800);
}

TEST(Probes, ChainAcrossRegisterFilesThroughAMove) {
  const std::vector<Pattern> patterns = timeable_forms(features);
  const auto pattern =
      std::ranges::find(patterns, x86::find_form("pmovmskb r32, xmm"), &Pattern::form);
  const std::vector<Probe> probes = probes_for(*pattern);
  ASSERT_EQ(probes.size(), 3);
  EXPECT_EQ(decode_all(probes[0].bytes).size(), probes[0].copies);
  EXPECT_EQ(to_hex(probes[2].bytes), "66450fd7c0664d0f6ec0");  // pmovmskb r8d, xmm8; movq xmm8, r8
}

const std::string generate = "cyclecast blocks generate --mcpu skylake --count 40 ";

TEST(GenerateCommand, IsSeededAndItsShardsMakeUpTheWhole) {
  const std::string whole = shell(generate).out;
  EXPECT_EQ(std::ranges::count(whole, '\n'), 41);
  EXPECT_NE(shell(generate + "--seed 2").out, whole);
  EXPECT_EQ(shell(generate + "--shard 1/3").out + shell(generate + "--shard 2/3").out.substr(4) +
                shell(generate + "--shard 0/3").out.substr(4),
            whole);
  for (const char* wrong :
       {"--shard 4/3", "--shard 1/0", "--shard 1", "--values random", "--min-length 17"})
    EXPECT_EQ(shell(generate + wrong).status, 2) << wrong;
}

TEST(GenerateCommand, ASetThatIsCutOffIsNotTakenForComplete) {
  const Scratch scratch;
  const std::string file = scratch.path("set.csv");
  const std::string command = "cyclecast blocks generate --mcpu skylake -n 9 --output " + file;
  EXPECT_THAT(shell(command + ';' + command).err, HasSubstr("already complete"));
  EXPECT_THAT(shell("sed -i '$d' " + file + ';' + command).err, HasSubstr("ends after 8 rows"));
}

TEST(GenerateCommand, ResumesInTheMiddleOfARowButNotWithOtherOptions) {
  const Scratch scratch;
  const std::string labelling = generate + "--label llvm-mca --output ";
  ASSERT_EQ(shell(labelling + scratch.path("whole.csv")).status, 0);
  const std::string whole = read_file(scratch.path("whole.csv"));
  EXPECT_THAT(whole, HasSubstr("\"labels\":\"llvm-mca 22\"}\nhex,cycles,clean,error\n"));

  scratch.write("cut.csv.partial", whole.substr(0, whole.find(',', whole.size() / 2)));
  EXPECT_THAT(shell(labelling + scratch.path("cut.csv") + " --seed 2").err,
              HasSubstr("other options"));
  EXPECT_THAT(shell(labelling + scratch.path("cut.csv")).err, HasSubstr("Resuming"));
  EXPECT_EQ(read_file(scratch.path("cut.csv")), whole);
}

}  // namespace
}  // namespace cyclecast::testing
