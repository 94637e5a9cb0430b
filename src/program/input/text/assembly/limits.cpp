#include "program/input/text/assembly/limits.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCExpr.h>

#include <cstring>
#include <utility>

#include "program/input/text/assembly/syntax.h"
#include "support/error.h"

namespace cyclecast::input {
namespace {

constexpr std::int64_t max_expansion = 16 << 20;
/// LLVM parses and evaluates an expression by recursion.
constexpr std::size_t max_operators = 1000;

[[noreturn]] void refuse_expansion() {
  fail("expands beyond the limit of {} MiB", max_expansion >> 20);
}

[[noreturn]] void refuse_expression() {
  fail("an expression is past the limit of {} operators", max_operators);
}

/// Calls `take` on each name outside strings and on each other character, as a string of its own.
template <class Take>
void for_each_token(StringRef line, const Take& take) {
  while (!line.empty()) {
    std::size_t length = std::max<std::size_t>(line.take_while(is_name_character).size(), 1);
    if (line[0] == '"' || line[0] == '\'') length = std::max(literal_length(line), length);
    take(line.take_front(length));
    line = line.drop_front(length);
  }
}

bool is_punctuation(char c) { return llvm::isPrint(c) && c != ' ' && !llvm::isAlnum(c); }

/// LLVM also takes a directive's name in quotes, and after a comment.
bool reads_a_file(StringRef token, StringRef line) {
  return has_word(".include .incbin", token.trim('"')) &&
         StringRef(token.end(), line.end() - token.end()).contains('"');
}

bool starts_repetition(StringRef word) {
  return word.starts_with(".") && has_word(".rept .rep .irp .irpc", word);
}

}  // namespace

void LimitedStreamer::count_bytes(std::int64_t count, std::int64_t size) {
  if (count <= 0 || size <= 0) return;
  if (count > (max_expansion - made_) / size) refuse_expansion();
  made_ += count * size;
}

std::int64_t LimitedStreamer::constant(const llvm::MCExpr& expression) {
  std::int64_t value = 0;
  if (!expression.evaluateAsAbsolute(value, getAssemblerPtr())) fail("the size must be a constant");
  return value;
}

void LimitedStreamer::emitFill(const llvm::MCExpr& bytes, std::uint64_t value, llvm::SMLoc place) {
  count_bytes(constant(bytes), 1);
  MCELFStreamer::emitFill(bytes, value, place);
}

void LimitedStreamer::emitFill(const llvm::MCExpr& count, std::int64_t size, std::int64_t value,
                               llvm::SMLoc place) {
  count_bytes(constant(count), std::max<std::int64_t>(size, 1));
  MCELFStreamer::emitFill(count, size, value, place);
}

void LimitedStreamer::emitNops(std::int64_t bytes, std::int64_t longest, llvm::SMLoc place,
                               const llvm::MCSubtargetInfo& cpu) {
  count_bytes(bytes, 1);
  MCELFStreamer::emitNops(bytes, longest, place, cpu);
}

// The alignment of code comes through here too. That of a cache line or less is the compiler's.
void LimitedStreamer::emitValueToAlignment(llvm::Align alignment, std::int64_t value, FillSize size,
                                           unsigned most) {
  constexpr std::uint64_t cache_line = 64;
  if (alignment.value() > cache_line)
    count_bytes(std::min<std::uint64_t>(alignment.value(), INT64_MAX), 1);
  MCELFStreamer::emitValueToAlignment(alignment, value, size, most);
}

std::size_t LimitedStreamer::terms_in(const llvm::MCExpr& expression) const {
  if (const auto* binary = llvm::dyn_cast<llvm::MCBinaryExpr>(&expression))
    return terms_in(*binary->getLHS()) + terms_in(*binary->getRHS());
  if (const auto* unary = llvm::dyn_cast<llvm::MCUnaryExpr>(&expression))
    return 1 + terms_in(*unary->getSubExpr());
  const auto* reference = llvm::dyn_cast<llvm::MCSymbolRefExpr>(&expression);
  const auto known = reference ? terms_.find(&reference->getSymbol()) : terms_.end();
  return 1 + (known == terms_.end() ? 0 : known->second);
}

// A symbol may be defined by one that comes later, so the limit is on all of them together.
void LimitedStreamer::emitAssignment(llvm::MCSymbol* symbol, const llvm::MCExpr* value) {
  if (!llvm::isa<llvm::MCConstantExpr>(value)) {
    terms_[symbol] = terms_in(*value);
    all_terms_ += terms_[symbol];
    if (all_terms_ > max_operators) refuse_expression();
  }
  MCELFStreamer::emitAssignment(symbol, value);
}

void ExpansionLimit::check_room(double characters) const {
  if (expanded_ + characters > max_expansion) refuse_expansion();
}

void ExpansionLimit::check_line(const char* start) {
  // Even the shortest expansion takes time, and a refusal should be quick.
  constexpr std::size_t least_size = 128;
  while (buffers_seen_ < sources_.getNumBuffers())
    expanded_ += std::max(sources_.getMemoryBuffer(++buffers_seen_)->getBufferSize(), least_size);
  check_room(0);
  const StringRef line(start, std::strcspn(start, "\n"));
  std::size_t operators = 0;
  for_each_token(line, [&](StringRef token) {
    if (token == ",") operators = 0;
    if (token.size() == 1 && is_punctuation(token[0]) && ++operators > max_operators)
      refuse_expression();
    const bool is_first = token.data() == line.ltrim().data();
    if (starts_repetition(token) && !(is_first && std::exchange(is_announced_, false)))
      fail("a repetition must be written out, and not made of a macro's arguments");
    if ((token.contains('.') && reads_a_file(token, line)) ||
        (token.starts_with(".") &&
         (has_word(".include .incbin .org .comm .lcomm .common", token) ||
          token.starts_with_insensitive(".dcb") || token.starts_with_insensitive(".ds.") ||
          token.equals_insensitive(".ds")) &&
         (is_first || line.contains(';') || line.contains(':'))))
      fail("this directive is not supported; assemble the file and pass the object file");
    if (const llvm::MCAsmMacro* macro = context_.lookupMacro(token.trim('"'))) {
      // Splitting arguments is the slowest part of an expansion, so it counts for more.
      expanded_ += 4 * line.size();
      // An argument is at most as long as this line, or as the line that gave it a default.
      std::size_t longest = line.size();
      for (const llvm::MCAsmMacroParameter& parameter : macro->Parameters)
        if (!parameter.Value.empty())
          longest =
              std::max<std::size_t>(longest, parameter.Value.back().getEndLoc().getPointer() -
                                                 parameter.Value.front().getLoc().getPointer());
      check_room(macro->Body.size() + 1.0 * macro->Body.count('\\') * longest);
    }
  });
}

void ExpansionLimit::announce_repetition(std::int64_t count, const char* place) {
  // The repetition reaches to the .endr that matches it.
  const char* end = place;
  std::size_t arguments = 0, substitutions = 0;
  for (int depth = 0; *end != '\0';) {
    const StringRef line(end, std::strcspn(end, "\n"));
    end = line.end() + (*line.end() == '\n');
    const int outside = depth;
    for_each_token(line, [&](StringRef token) { depth += starts_repetition(token); });
    if (outside == 0 && line.starts_with(".irp")) {
      arguments = line.size();
      count = line.starts_with(".irpc") ? arguments : line.count(',') + line.count(' ');
    }
    substitutions += line.count('\\');
    if (line.starts_with(".endr") && --depth <= 0) break;
  }
  // Each copy of an .irp has one of the arguments in place of each backslash.
  check_room(1.0 * std::max<std::int64_t>(count, 0) * (end - place) +
             1.0 * substitutions * arguments);
  is_announced_ = true;
}

}  // namespace cyclecast::input
