#include "versions/arena.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "support/error.h"

namespace cyclecast::bench {
namespace {

constexpr std::size_t loop_offset = 0x40;
constexpr std::size_t function_offset = 0x1000;
constexpr std::size_t output_offset = 0x8000;
constexpr std::size_t stack_top_offset = 0xc000;
constexpr std::size_t arena_size = stack_top_offset;

}  // namespace

Arena::Arena() {
  void* memory = mmap(nullptr, arena_size, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
  if (memory == MAP_FAILED) fail("cannot map memory for code: {}", std::strerror(errno));
  memory_ = static_cast<std::uint8_t*>(memory);

  std::uint8_t* next = memory_;
  const auto emit = [&](std::string_view hex) {
    next = std::ranges::copy(from_hex(hex), next).out;
  };
  const auto emit_word = [&](std::uint32_t word) {
    std::memcpy(next, &word, sizeof word);
    next += sizeof word;
  };
  const auto address = [&](std::size_t offset) {
    return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(memory_ + offset));
  };
  emit("53554889e54889fbbc");  // push rbx; push rbp; mov rbp, rsp; mov rbx, rdi; mov esp, …
  emit_word(address(stack_top_offset));
  while (next < memory_ + loop_offset) emit("90");
  std::size_t array = output_offset;
  for (const std::string_view move : {"bf", "be", "ba"}) {
    emit(move);
    emit_word(address(std::exchange(array, array + array_size)));
  }
  emit("e8");
  emit_word(memory_ + function_offset - (next + 4));
  emit("48ffcb75e7");    // dec rbx; jnz again
  emit("4889ec5d5bc3");  // mov rsp, rbp; pop rbp; pop rbx; ret

  std::mt19937 random(1);
  for (std::size_t i = 0; i < inputs().size(); ++i) inputs()[i] = i % 4 == 3 ? 0x3f : random();
}

Arena::~Arena() { munmap(memory_, arena_size); }

void Arena::load(ByteView function, ByteView constants) {
  if (function.size() > constants_offset || constants.size() > constants_size)
    fail("a function of {} bytes with {} of constants is too long", function.size(),
         constants.size());
  std::ranges::copy(constants, memory_ + function_offset + constants_offset);
  std::ranges::copy(function, memory_ + function_offset);
}

void Arena::call(std::size_t times) const {
  reinterpret_cast<void (*)(std::size_t)>(memory_)(times);
}

std::span<std::uint8_t> Arena::output() const { return {memory_ + output_offset, array_size}; }

std::span<std::uint8_t> Arena::inputs() const {
  return {memory_ + output_offset + array_size, 2 * array_size};
}

}  // namespace cyclecast::bench
