// The simulated caches and predictor, and the kernel's events, on loops whose behaviour is known.
#include "program/recording/recording_fixture.h"

namespace cyclecast::testing {
namespace {

using recording::Event;

recording::Events events_in(const recording::Recording& run, std::string_view function) {
  recording::Events sum;
  const std::size_t index = &function_called(run, function) - run.code.functions.data();
  const auto by_block = recording::events_by_block(run.contexts, run.code.functions.size());
  for (const auto& [block, events] : by_block[index]) sum += events;
  return sum;
}

TEST_F(Record, TellsAChainOfMissesFromAGatherAndAStream) {
  // The table is four times as large as L3, and each entry has a line of its own.
  const recording::Recording recorded = record_source(R"(enum { size = 1 << 20, steps = 20000 };
    struct { unsigned next; } __attribute__((aligned(64))) volatile table[size];
    #define NEXT(i) ((i) * 1664525u + 1013904223u) % size
    APART void fill(void) { for (unsigned i = size; i--;) table[i].next = NEXT(i); }
    APART void chain(unsigned i) { for (int n = steps; n--;) i = table[i].next; }
    APART void cached(unsigned i) { for (int n = steps; n--;) i = table[i % 64].next; }
    APART int gather(unsigned i, int s) { for (int n = steps; n--;) s += table[i = NEXT(i)].next; return s; }
    APART int stream(int s) { for (int n = steps; n--;) s += table[size / 2 + n].next; return s; }
    int main(void) { fill(); stream(0); chain(1); gather(77777, 0); cached(1); })");
  const recording::Events chain = events_in(recorded, "chain"),
                          gather = events_in(recorded, "gather"),
                          stream = events_in(recorded, "stream");
  EXPECT_NEAR(chain[Event::chained_memory], 15'000, 1000);
  EXPECT_NEAR(chain[Event::stall_memory], 300 * 15'000, 400'000);
  EXPECT_GT(chain[Event::page_walks], 15'000);
  EXPECT_NEAR(gather[Event::independent_memory], 15'000, 1000);
  EXPECT_LT(gather[Event::stall_memory], chain[Event::stall_memory] / 8);
  EXPECT_NEAR(stream[Event::prefetched_memory], 20'000, 100);
  EXPECT_LT(stream[Event::stall_memory], 2000);
  EXPECT_LT(events_in(recorded, "cached")[Event::stall_memory], 20'000);
  EXPECT_NEAR(events_in(recorded, "fill")[Event::page_faults], 16'384, 2);
}

TEST_F(Record, MispredictsRandomBranchesButLearnsPatterns) {
  const recording::Recording recorded = record_source(R"(enum { size = 100000 };
    char bits[size];
    volatile int sink;
    #define COUNT(name) APART void name(void) { for (int i = 0; i < size; i++) if (bits[i]) ++sink; }
    COUNT(sorted) COUNT(periodic) COUNT(shuffled)
    APART void one(void) { ++sink; }
    APART void two(void) { --sink; }
    void (*table[])(void) = {one, two};
    APART void indirect(void) { for (int i = 0; i < size; i++) table[bits[i]](); }
    int main(void) {
      for (int i = 0; i < size; i++) bits[i] = i > size / 2;
      sorted();
      for (int i = 0; i < size; i++) bits[i] = 0x5a3 >> i % 13 & 1;
      periodic();
      unsigned long x = 1;
      for (int i = 0; i < size; i++) bits[i] = (x = x * 6364136223846793005 + 1) >> 63;
      shuffled();
      indirect();
    })");
  EXPECT_LT(events_in(recorded, "sorted")[Event::mispredicted_branches], 20);
  EXPECT_LT(events_in(recorded, "periodic")[Event::mispredicted_branches], 100);
  EXPECT_NEAR(events_in(recorded, "shuffled")[Event::mispredicted_branches], 50'000, 2000);
  EXPECT_NEAR(events_in(recorded, "indirect")[Event::mispredicted_targets], 50'000, 2000);
}

TEST_F(Record, CountsSystemCallsAndTheElementsOfStringInstructions) {
  const recording::Recording recorded = record_source(R"(#include <fcntl.h>
    char buffer[128];
    // Which function of the C library makes this call depends on its version.
    APART void fill(long file, char* to, long n) {
      long number = 0;
      __asm__ volatile("syscall" : "+a"(number) : "D"(file), "S"(to), "d"(n) : "rcx", "r11", "memory");
    }
    APART void clear(char* to, long n) { __asm__ volatile("rep stosb" : "+D"(to), "+c"(n) : "a"(0)); }
    int main(void) {
      int file = open("/dev/zero", O_RDONLY);
      for (int i = 0; i < 50; i++) fill(file, buffer, 128), clear(buffer, 100);
    })");
  EXPECT_EQ(events_in(recorded, "fill")[Event::transfer_calls], 50);
  EXPECT_EQ(events_in(recorded, "fill")[Event::transferred_bytes], 50 * 128);
  EXPECT_EQ(events_in(recorded, "clear")[Event::string_elements], 50 * 100);
  EXPECT_EQ(most_runs(function_called(recorded, "clear")), 50);
}

}  // namespace
}  // namespace cyclecast::testing
