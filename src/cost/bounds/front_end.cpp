#include "cost/bounds/front_end.h"

namespace cyclecast::cost {
namespace {

/// std::ceil is a library call without SSE4.1.
float round_up(float value) noexcept {
  const float whole = static_cast<int>(value);
  return whole + static_cast<float>(whole < value);
}

struct Predecoder {
  int window;  ///< In bytes.
  unsigned width;
  int counts_opcodes;  ///< It is 0 or 1.

  /// How many of the instruction's last bytes may lie past a window in which it still counts.
  int overhang(const x86::Instruction& instruction) const noexcept {
    return counts_opcodes * instruction.bytes_after_opcode;
  }
};

/// Windows per iteration that hold over `width` instructions, for a loop that begins `start` bytes
/// into one.
float crowded_windows_of_loop(x86::Block block, int start, Predecoder predecoder) noexcept {
  unsigned crowded = 0;
  int end = start;
  unsigned ends_in_window = 0;
  for (const x86::Instruction& instruction : block) {
    end += instruction.length;
    crowded += ends_in_window == predecoder.width &&
               end - predecoder.overhang(instruction) <= predecoder.window;
    if (end > predecoder.window) {
      end -= predecoder.window;
      ends_in_window = 0;
    }
    ++ends_in_window;
  }
  return crowded;
}

/// The same for copies back to back, which meet the windows at every alignment in turn. A window
/// whose first end is instruction i's is crowded if it starts late enough in i to hold `width`
/// more, which it does for `room` of i's bytes.
float crowded_windows_unrolled(x86::Block block, Predecoder predecoder) noexcept {
  const x86::Instruction* ahead = block.data();
  const auto next = [&]() -> const x86::Instruction& {
    return *std::exchange(ahead, ahead == &block.back() ? block.data() : ahead + 1);
  };
  int span = 0;  // The bytes of the `width` instructions from the current one on.
  for (unsigned i = 0; i < predecoder.width; ++i) span += next().length;
  int crowded_starts = 0;
  for (const x86::Instruction& instruction : block) {
    const x86::Instruction& last = next();
    span += last.length - instruction.length;
    const int room = predecoder.window - span + predecoder.overhang(last);
    crowded_starts += std::min<int>(std::max(room, 0), instruction.length);
  }
  return static_cast<float>(crowded_starts) / predecoder.window;
}

struct Decoding {
  float cycles;   ///< Those that have ended.
  unsigned used;  ///< The decoders that are taken in the next.
};

Decoding decode_once(const Renamed& renamed, const Parameters& core, unsigned used) noexcept {
  const auto width = static_cast<unsigned>(core.decode_width);
  unsigned groups = 0;
  float microcode = 0;
  for (std::size_t i = 0; i < renamed.steps.size(); ++i) {
    const Step& step = renamed.steps[i];
    const bool waits = (needs_first_decoder(step, core) & (used > 0)) |
                       ((used + 1 == width) & avoids_last_decoder(renamed.block[i], core));
    used = (waits ? 0 : used) + !step.is_fused;
    if (needs_microcode(step, core)) {
      microcode += microcode_cycles(step, core) - 1;
      used = width;
    }
    groups += waits + (used == width);
    used = used == width ? 0 : used;
  }
  return {groups + microcode, used};
}

bool is_taken(const x86::Instruction& instruction) noexcept {
  return instruction.has(x86::always_jumps | x86::taken);
}

/// The first instruction of the first 32-byte window whose end a jump touches or crosses, together
/// with any instruction that is fused to it. The front end goes back to the op cache only at a
/// jump.
std::size_t first_with_jcc_erratum(const Renamed& renamed) noexcept {
  constexpr std::uint64_t window = 32;
  std::uint64_t address = renamed.address;
  std::uint64_t pair_start = address;
  std::size_t first_in_window = 0;
  for (std::size_t i = 0; i < renamed.block.size(); ++i) {
    const x86::Instruction& instruction = renamed.block[i];
    const std::uint64_t end = address + instruction.length;
    if (instruction.has(x86::conditional_jump | x86::always_jumps) && (pair_start ^ end) >= window)
      return first_in_window;
    address =
        end +
        (is_taken(instruction) && instruction.has(x86::direct_jump) ? instruction.immediate : 0);
    if (renamed.steps[i].is_fused) continue;
    if ((std::exchange(pair_start, address) ^ address) >= window) first_in_window = i + 1;
  }
  return renamed.block.size();
}

/// The call, the calling loop's jump and the callees' returns each end a row of their own.
float calling_rows(const Renamed& renamed) noexcept {
  return renamed.is_called + renamed.has_calling_loop + renamed.callee_returns;
}

/// Rows of the op cache, where jumps or the ends of windows cut some short.
float count_op_cache_rows(const Renamed& renamed, const Parameters& core) noexcept {
  const std::uint64_t window = op_cache_window_of(renamed, core);
  std::uint64_t address = renamed.address;
  float rows = 0, slots = 0;
  for (std::size_t i = 0; i < renamed.first_decoded; ++i) {
    const x86::Instruction& instruction = renamed.block[i];
    const Step& step = renamed.steps[i];
    if (needs_microcode(step, core))
      rows += round_up(std::exchange(slots, 0) / op_cache_width_of(renamed, core)) +
              microcode_rows(step, core);
    else
      slots += op_cache_slots(instruction, step, core);
    const std::uint64_t start = std::exchange(address, address + instruction.length);
    const bool jumps = is_taken(instruction);
    if (jumps ? taken_interval(false, core) >= 1 : window > 0 && (start ^ address) >= window)
      rows += round_up(std::exchange(slots, 0) / op_cache_width_of(renamed, core));
    if (jumps && instruction.has(x86::direct_jump)) address += instruction.immediate;
  }
  const float last = slots / op_cache_width_of(renamed, core);
  rows += renamed.mode == Mode::unrolled ? last : round_up(last);
  // What the erratum leaves to the decoders comes after those rows.
  unsigned bytes = address % static_cast<unsigned>(core.fetch_bytes), decoded = 0;
  for (std::size_t i = renamed.first_decoded; i < renamed.block.size(); ++i) {
    bytes += renamed.block[i].length;
    decoded += !renamed.steps[i].is_fused;
  }
  return rows + calling_rows(renamed) +
         (decoded > 0 ? round_up(std::max(bytes / core.fetch_bytes, decoded / core.decode_width))
                      : 0);
}

}  // namespace

void choose_supply(Renamed& renamed, const Parameters& core) noexcept {
  const bool is_cached = renamed.micro_ops <= core.op_cache_size &&
                         (renamed.mode != Mode::unrolled || core.unrolled_from_op_cache > 0);
  renamed.first_decoded = is_cached ? renamed.block.size() : 0;
  if (renamed.has_address && is_cached && core.jcc_erratum > 0)
    renamed.first_decoded = first_with_jcc_erratum(renamed);
  renamed.has_jcc_erratum = is_cached && renamed.first_decoded < renamed.block.size();
  renamed.is_buffered = renamed.mode == Mode::loop && renamed.slots <= core.loop_buffer_size;
  if (renamed.is_buffered) renamed.first_decoded = renamed.block.size();
}

float predecode_bound(const Renamed& renamed, const Parameters& core) noexcept {
  if (renamed.first_decoded > 0) return 0;
  const float windows = renamed.bytes / core.fetch_bytes;
  const Predecoder predecoder = {static_cast<int>(core.fetch_bytes),
                                 static_cast<unsigned>(core.predecode_width),
                                 static_cast<int>(core.predecodes_opcodes)};
  const int start = renamed.address & (predecoder.window - 1);
  float cycles = renamed.mode != Mode::unrolled
                     ? round_up(windows + start / core.fetch_bytes) +
                           crowded_windows_of_loop(renamed.block, start, predecoder)
                     : windows + crowded_windows_unrolled(renamed.block, predecoder);
  if (renamed.traits & x86::changes_length)
    for (const x86::Instruction& instruction : renamed.block)
      if (instruction.has(x86::changes_length)) cycles += core.length_prefix_stall;
  return cycles;
}

float decode_bound(const Renamed& renamed, const Parameters& core) noexcept {
  if (renamed.first_decoded > 0) return 0;
  if (renamed.mode != Mode::unrolled) {
    const Decoding pass = decode_once(renamed, core, 0);
    return pass.cycles + (pass.used > 0);
  }
  // Without an instruction of several micro-ops, one slot is one decoder's work.
  if (core.defers_fusible == 0 && renamed.micro_ops <= renamed.block.size())
    return renamed.micro_ops / core.decode_width;
  // Each copy starts at the decoder where the last one ended, until that comes round again.
  constexpr std::size_t most_decoders = 64;
  std::array<float, most_decoders> cycles_before;
  std::array<unsigned, most_decoders> copies_before;
  std::uint64_t seen = 0;
  Decoding total = {};
  unsigned copies = 0;
  for (; !(seen >> total.used & 1); ++copies) {
    seen |= std::uint64_t{1} << total.used;
    cycles_before[total.used] = total.cycles;
    copies_before[total.used] = copies;
    const Decoding pass = decode_once(renamed, core, total.used);
    total = {total.cycles + pass.cycles, pass.used};
  }
  return (total.cycles - cycles_before[total.used]) / (copies - copies_before[total.used]);
}

float op_cache_bound(const Renamed& renamed, const Parameters& core) noexcept {
  if (renamed.first_decoded == 0 || renamed.is_buffered) return 0;
  const bool is_one_run =
      renamed.taken_jumps <= (renamed.mode != Mode::unrolled && is_taken(renamed.block.back()));
  if (!is_one_run || (renamed.has_microcode && core.one_complex_decoder > 0) ||
      renamed.first_decoded < renamed.block.size() || op_cache_window_of(renamed, core) > 0)
    return count_op_cache_rows(renamed, core);
  const float rows = (renamed.micro_ops + core.wide_constant_slots * renamed.wide_constants) /
                     op_cache_width_of(renamed, core);
  return renamed.mode == Mode::unrolled ? rows : round_up(rows) + calling_rows(renamed);
}

float branch_bound(const Renamed& renamed, const Parameters& core) noexcept {
  const bool closes_loop = renamed.mode != Mode::unrolled && !renamed.is_called;
  const unsigned inner = renamed.taken_jumps + renamed.is_called + renamed.callee_returns -
                         (closes_loop && is_taken(renamed.block.back()));
  return (closes_loop + renamed.has_calling_loop) * taken_interval(true, core) +
         inner * taken_interval(false, core) +
         (renamed.has_calling_loop + renamed.callee_returns) * call_overhead(core);
}

float rename_bound(const Renamed& renamed, const Parameters& core) noexcept {
  const float groups = renamed.slots / core.rename_width;
  const float wasted =
      renamed.mode == Mode::loop ? core.loop_rounding * (round_up(groups) - groups) : 0;
  return std::max(groups + wasted, renamed.vector_transitions * core.sse_transition);
}

}  // namespace cyclecast::cost
