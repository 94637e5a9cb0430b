#include "timing/machine.h"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

#include "support/error.h"
#include "timing/prepare/layout.h"
#include "timing/random.h"
#include "timing/run/clock.h"
#include "timing/run/migration.h"

namespace cyclecast::timing {
namespace {

/// Returns the least cycles of several runs of `action`, each after one of `prepare`.
template <class Prepare, class Action>
double least_cycles(int runs, const Prepare& prepare, const Action& action) {
  double ticks = INFINITY;
  std::vector<double> ticks_per_cycle;
  for (int run = 0; run < runs; ++run) {
    ticks_per_cycle.push_back(sample_core().ticks_per_cycle);
    prepare();
    ticks = std::min<double>(ticks, ticks_of(action));
  }
  std::ranges::sort(ticks_per_cycle);
  return ticks / ticks_per_cycle[runs / 2];
}

/// Cache lines that each point to the next, in a random cycle.
class PointerChain {
 public:
  PointerChain(std::size_t lines, Spread spread)
      : stride_(spread == Spread::packed ? layout::line : layout::page),
        size_((lines * stride_ / huge_page + 2) * huge_page),
        mapping_(mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
        order_(lines) {
    if (mapping_ == MAP_FAILED)
      fail("cannot get {} MB to time the caches with: {}", size_ >> 20, std::strerror(errno));
    madvise(mapping_, size_, spread == Spread::packed ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    std::iota(order_.begin(), order_.end(), 0);
    Random(lines).shuffle(order_);
    for (std::size_t i = 0; i < lines; ++i) *line(i) = static_cast<void*>(line((i + 1) % lines));
    next_ = static_cast<void*>(line(0));
  }
  PointerChain(const PointerChain&) = delete;
  PointerChain& operator=(const PointerChain&) = delete;
  ~PointerChain() { munmap(mapping_, size_); }

  void follow(std::size_t loads) {
    void* pointer = next_;
    for (std::size_t i = 0; i < loads; ++i)
      asm volatile("mov (%0), %0" : "+r"(pointer) : : "memory");
    next_ = pointer;
  }

  void flush() {
    for (std::size_t i = 0; i < order_.size(); ++i)
      __builtin_ia32_clflush(static_cast<void*>(line(i)));
    __builtin_ia32_mfence();
  }

 private:
  static constexpr std::size_t huge_page = 2 << 20;

  /// Lines on pages of their own take turns among the places in a page, and so among a cache's
  /// sets.
  void** line(std::size_t i) const {
    char* const start = static_cast<char*>(mapping_) +
                        (huge_page - reinterpret_cast<std::uintptr_t>(mapping_) % huge_page);
    return reinterpret_cast<void**>(start + order_[i] * stride_ +
                                    order_[i] * layout::line % stride_);
  }

  std::size_t stride_;
  std::size_t size_;
  void* mapping_;
  std::vector<std::uint32_t> order_;
  void* next_;
};

double time_chase(std::size_t lines, Spread spread) {
  constexpr std::size_t timed_loads = 10'000;
  constexpr std::size_t most_warming_loads = 150'000;
  stay_on_one_kind_of_core();
  PointerChain chain(lines, spread);
  chain.follow(std::min(3 * lines, most_warming_loads));
  return least_cycles(5, [] {}, [&] { chain.follow(timed_loads); }) / timed_loads;
}

double time_uncached_load() {
  // So few lines on each page are loaded that a prefetcher has nothing to go on.
  constexpr std::size_t lines = 1000;
  PointerChain chain(lines, Spread::one_per_page);
  return least_cycles(15, [&] { chain.flush(); }, [&] { chain.follow(lines); }) / lines;
}

/// The condition comes from a register, so that the branch does not also wait for a load.
double time_branch(bool at_random) {
  constexpr int bits_per_word = 64;
  std::vector<std::uint64_t> words(200);
  Random random(1);
  const auto draw = [&] {
    std::ranges::generate(words, [&] { return at_random * random.bits(); });
  };
  const auto run = [&] {
    for (std::uint64_t word : words)
      asm volatile(".rept %c1; shr $1, %0; jc 1f; nop; 1: .p2align 4; .endr"
                   : "+r"(word)
                   : "i"(bits_per_word));
  };
  return least_cycles(101, draw, run) / static_cast<double>(words.size() * bits_per_word);
}

}  // namespace

Machine host_machine() { return {time_chase, time_uncached_load, time_branch}; }

}  // namespace cyclecast::timing
