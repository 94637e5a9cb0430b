#include "versions/build.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <set>

#include "support/error.h"
#include "versions/arena.h"
#include "versions/compile.h"
#include "versions/rewrite.h"

namespace cyclecast::bench {
namespace {

enum class Values { integers, floats, doubles };

struct KernelPair {
  const char* train;
  const char* test;
  Values values = Values::integers;
};

/// Kernels are split in pairs of a kind, so that both halves have every kind. A model may be fitted
/// to the first of a pair, and never to the second.
constexpr KernelPair kernel_pairs[] = {{"multiply256", "multiply384"},
                                       {"montgomery256", "add_modular384"},
                                       {"square25519", "multiply25519"},
                                       {"poly1305_block", "ntt_butterflies"},
                                       {"chacha_rounds", "ascon_rounds"},
                                       {"ghash_blocks", "aes_counter_blocks"},
                                       {"aes_table_rounds", "unpack_bit_fields"},
                                       {"md5_steps", "sha256_rounds"},
                                       {"keccak_round", "siphash_words"},
                                       {"bitmap_statistics", "multiplicative_hash"},
                                       {"sort_eight", "bitonic_merge"},
                                       {"sort_columns", "chacha_eight_lanes"},
                                       {"idct_columns", "transpose_eight"},
                                       {"hadamard_cost", "six_tap_filter"},
                                       {"biquad_cascade", "fft_eight", Values::floats},
                                       {"gemm_tile", "exponential", Values::floats},
                                       {"matrix_product", "matrix_inverse", Values::doubles}};

constexpr std::size_t fewest_instructions = 30;
constexpr std::size_t most_instructions = 600;
constexpr std::size_t rewritten_versions = 16;
/// A search starts from good code, so only this many of the shortest builds are rewritten.
constexpr std::size_t rewritten_builds = 4;

template <class Number>
void fill_with_numbers(std::span<std::uint8_t> bytes, std::mt19937& random) {
  for (std::size_t i = 0; i < bytes.size(); i += sizeof(Number)) {
    const Number number = std::uniform_real_distribution<Number>(-1, 1)(random);
    std::memcpy(&bytes[i], &number, sizeof number);
  }
}

/// Returns the function's outputs for several random inputs, one after the other.
Bytes results_of(const Function& function, Values values) {
  Arena arena;
  arena.load(link(function), function.constants);
  std::mt19937 random(1);
  Bytes results;
  for (int trial = 0; trial < 16; ++trial) {
    if (values == Values::integers) std::ranges::generate(arena.inputs(), std::ref(random));
    if (values == Values::floats) fill_with_numbers<float>(arena.inputs(), random);
    if (values == Values::doubles) fill_with_numbers<double>(arena.inputs(), random);
    arena.call(2);
    results.insert(results.end(), arena.output().begin(), arena.output().end());
  }
  return results;
}

/// Compilers may fuse and reassociate floating-point operations, which changes the last digits.
template <class Number>
bool are_close(const Bytes& one, const Bytes& other) {
  for (std::size_t i = 0; i < one.size(); i += sizeof(Number)) {
    Number a;
    Number b;
    std::memcpy(&a, &one[i], sizeof a);
    std::memcpy(&b, &other[i], sizeof b);
    if (!(std::abs(a - b) <= 1e-4 * (1 + std::abs(a)))) return false;
  }
  return true;
}

void check_builds_agree(const std::string& kernel, std::span<const Build> builds, Values values) {
  const Bytes expected = results_of(builds[0].function, values);
  for (const Build& build : builds) {
    const Bytes results = results_of(build.function, values);
    if (!(values == Values::integers ? results == expected
          : values == Values::floats ? are_close<float>(results, expected)
                                     : are_close<double>(results, expected)))
      fail("{} gives other results from {} than from {}", kernel, build.name, builds[0].name);
  }
}

/// Applies the rewrites whose bits are set in `kinds`, each at a random share of the steps.
Build rewritten(Build build, unsigned kinds, std::mt19937& random) {
  constexpr std::array most_tries_per_step = {2.0, 2.0, 0.8, 0.2};
  for (std::size_t kind = rewrites.size(); kind-- > 0;) {
    if (!(kinds >> kind & 1)) continue;
    const double share = most_tries_per_step[kind] * (1 + random() % 4) / 4;
    const auto tries = static_cast<std::size_t>(share * build.function.steps.size());
    for (std::size_t i = 0; i < tries; ++i)
      rewrites[kind].apply(build.function, random() % (build.function.steps.size() - 1), random);
    build.name += fmt::format(" + {} x{}", rewrites[kind].name, tries);
  }
  return build;
}

std::vector<Build> versions_of(const std::string& kernel, std::vector<Build> builds,
                               Values values) {
  std::set<Bytes> seen;
  const auto is_wanted = [&](const Build& build) {
    const std::size_t length = build.function.steps.size();
    return length >= fewest_instructions && length <= most_instructions &&
           seen.insert(link(build.function)).second;
  };
  std::erase_if(builds, std::not_fn(is_wanted));
  if (builds.empty()) fail("no build of {} has a suitable length and no branch", kernel);
  check_builds_agree(kernel, builds, values);
  std::ranges::stable_sort(builds, {},
                           [](const Build& build) { return build.function.steps.size(); });

  std::mt19937 random(1);
  const std::size_t compiled = builds.size();
  for (std::size_t attempt = 0;
       attempt < 4 * rewritten_versions && builds.size() < compiled + rewritten_versions;
       ++attempt) {
    const Build& original = builds[attempt % std::min(compiled, rewritten_builds)];
    Build build = rewritten(original, 1 + random() % ((1U << rewrites.size()) - 1), random);
    if (results_of(build.function, values) != results_of(original.function, values))
      fail("{} gives other results as {}", kernel, build.name);
    if (is_wanted(build)) builds.push_back(std::move(build));
  }
  inform("{}: {} builds and {} rewrites\n", kernel, compiled, builds.size() - compiled);
  return builds;
}

}  // namespace

std::vector<Version> build_versions() {
  std::vector<std::string> kernels;
  for (const KernelPair& pair : kernel_pairs)
    kernels.insert(kernels.end(), {pair.train, pair.test});
  const std::vector<std::vector<Build>> builds = compile_kernels(kernels);
  std::vector<Version> versions;
  for (std::size_t i = 0; i < kernels.size(); ++i)
    for (const Build& build : versions_of(kernels[i], builds[i], kernel_pairs[i / 2].values))
      versions.push_back({link(build.function), 0, kernels[i], build.name, i % 2 ? "test" : "train",
                          build.function.constants});
  return versions;
}

}  // namespace cyclecast::bench
