// The sample is the pieces of code with the lowest seeded hashes. Equal pieces hash alike, so it is
// even over distinct ones without remembering all that were seen.
#include "program/input/objects/harvest.h"

#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <array>
#include <map>

#include "program/flow/disassemble.h"
#include "program/input/objects/elf.h"
#include "program/input/text/text.h"

namespace cyclecast::input {
namespace {

class Sample {
 public:
  Sample(std::size_t limit, std::uint64_t seed) : limit_(limit), seed_(seed) {}

  void offer(const Section& section, std::span<const flow::PlacedInstruction> instructions) {
    if (std::ranges::all_of(instructions,
                            [](const auto& one) { return one.control == flow::Control::padding; }))
      return;
    const ByteView bytes =
        section.bytes.first(instructions.back().end()).subspan(instructions.front().address);
    const std::array seeded{seed_, llvm::xxh3_64bits({bytes.data(), bytes.size()})};
    const std::uint64_t rank =
        llvm::xxh3_64bits({reinterpret_cast<const std::uint8_t*>(seeded.data()), sizeof seeded});
    if (kept_.size() == limit_ && (limit_ == 0 || rank > kept_.rbegin()->first)) return;
    kept_.emplace(rank, bytes);
    if (kept_.size() > limit_) kept_.erase(std::prev(kept_.end()));
  }

  std::vector<Bytes> pieces() const {
    std::vector<Bytes> all;
    all.reserve(kept_.size());
    for (const auto& [rank, bytes] : kept_) all.emplace_back(bytes.begin(), bytes.end());
    return all;
  }

 private:
  std::size_t limit_;
  std::uint64_t seed_;
  std::map<std::uint64_t, ByteView> kept_;
};

}  // namespace

Harvest harvest(const std::string& path, std::size_t limit, std::uint64_t seed) {
  InputFile file(path);
  const Program program = read_elf(file.contents(), file.name());
  Sample blocks(limit, seed);
  Sample loops(limit, seed);
  for (const flow::Extent& function : flow::split_functions(program)) {
    const flow::Disassembly code = flow::disassemble(function);
    if (code.data_bytes > 0) continue;  // Some of the rest may be data that happens to decode.
    for (const flow::Block& block : code.function.blocks) {
      const std::span all = block.instructions;
      std::size_t first = 0;
      for (std::size_t index = 0; index <= all.size(); ++index) {
        if (index < all.size() && all[index].control < flow::Control::call) continue;
        blocks.offer(*function.section, all.subspan(first, index - first));
        if (first == 0 && index + 1 == all.size() &&
            all[index].target(all[index].address) == block.address)
          loops.offer(*function.section, all);
        first = index + 1;
      }
    }
  }
  return {blocks.pieces(), loops.pieces()};
}

}  // namespace cyclecast::input
