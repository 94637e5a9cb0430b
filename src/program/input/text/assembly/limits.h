// A few lines of macros or directives can ask the assembler for any amount of memory, time or
// stack. These limits act inside the assembler, on what macros have expanded to and on the bytes
// that are about to be made, so no way of spelling the request gets round them.
#pragma once

#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCELFStreamer.h>
#include <llvm/Support/SourceMgr.h>

#include <map>

namespace cyclecast::input {

/// It counts the bytes that directives make out of a number, and the size of symbols' values.
class LimitedStreamer : public llvm::MCELFStreamer {
 public:
  using MCELFStreamer::MCELFStreamer;
  using FillSize = std::conditional_t<(LLVM_VERSION_MAJOR >= 21), std::uint8_t, unsigned>;

  void emitFill(const llvm::MCExpr& bytes, std::uint64_t value, llvm::SMLoc place) override;
  void emitFill(const llvm::MCExpr& count, std::int64_t size, std::int64_t value,
                llvm::SMLoc place) override;
  void emitNops(std::int64_t bytes, std::int64_t longest, llvm::SMLoc place,
                const llvm::MCSubtargetInfo& cpu) override;
  void emitValueToAlignment(llvm::Align alignment, std::int64_t value, FillSize size,
                            unsigned most) override;
  void emitAssignment(llvm::MCSymbol* symbol, const llvm::MCExpr* value) override;

 private:
  void count_bytes(std::int64_t count, std::int64_t size);
  std::int64_t constant(const llvm::MCExpr& expression);
  std::size_t terms_in(const llvm::MCExpr& expression) const;

  std::int64_t made_ = 0;
  std::map<const llvm::MCSymbol*, std::size_t> terms_;
  std::size_t all_terms_ = 0;
};

/// It looks at each line after macros have been substituted in it, and before LLVM parses it.
class ExpansionLimit {
 public:
  ExpansionLimit(const llvm::SourceMgr& sources, llvm::MCContext& context)
      : sources_(sources), context_(context) {}

  /// `line` points into one of the source buffers.
  void check_line(const char* line);
  /// Allows the repetition that starts on the next line, if `count` copies of it fit. `place`
  /// points into the line before it.
  void announce_repetition(std::int64_t count, const char* place);

 private:
  void check_room(double characters) const;

  const llvm::SourceMgr& sources_;
  llvm::MCContext& context_;
  unsigned buffers_seen_ = 1;
  std::size_t expanded_ = 0;
  bool is_announced_ = false;
};

}  // namespace cyclecast::input
