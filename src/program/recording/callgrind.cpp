// The format is that of the chapter "Callgrind Format Specification" in valgrind's manual. A line
// is a header, a name that holds from there on, a cost, or a jump or call. The line after a jump or
// call gives the instruction that made it.
#include "program/recording/callgrind.h"

#include <llvm/ADT/StringRef.h>

#include <optional>

#include "support/error.h"

namespace cyclecast::recording {
namespace {

using llvm::StringRef;

/// A name can be given a number, as in "(7) main", and then be written as "(7)" alone.
class NumberedNames {
 public:
  StringRef read(StringRef text) {
    std::uint64_t number = 0;
    StringRef rest = text;
    if (!rest.consume_front("(") || rest.consumeInteger(10, number) || !rest.consume_front(")"))
      return text;
    return rest.empty() ? names_[number] : names_[number] = rest.ltrim();
  }

 private:
  std::map<std::uint64_t, StringRef> names_;
};

class CallgrindReader {
 public:
  explicit CallgrindReader(const std::string& path) : path_(path) {}

  Counts read(StringRef text) && {
    for (StringRef line; !text.empty(); read_line(line.rtrim('\r'))) {
      std::tie(line, text) = text.split('\n');
      ++line_number_;
    }
    if (!is_whole_) fail("{}: callgrind's output is cut off", path_);
    return std::move(counts_);
  }

 private:
  struct Transfer {
    Address target;
    std::uint64_t count;
  };

  [[noreturn]] void refuse(std::string_view cause) const {
    fail("{}:{}: {}", path_, line_number_, cause);
  }

  void read_line(StringRef line) {
    if (line.find_first_of("0123456789+-*") == 0) return read_cost(line);
    if (line.consume_front("calls=")) return read_call(line);
    if (line.consume_front("jump=") || line.consume_front("jcnd=")) return read_jump(line);
    if (line.consume_front("ob="))
      object_ = read_object(line);
    else if (line.consume_front("cob="))
      callee_object_ = read_object(line);
    else if (line.consume_front("cfn="))
      callee_ = functions_.read(line);
    else if (line.consume_front("fn=") || line.consume_front("jfn="))
      functions_.read(line);
    else if (line.consume_front("cmd:"))
      counts_.command = line.trim();
    else if (line.consume_front("positions:"))
      positions_ = line.trim();
    else if (line.starts_with("totals:"))
      is_whole_ = true;
  }

  const std::string* read_object(StringRef text) {
    const StringRef name = objects_.read(text);
    return counts_.address(name == "???" ? "" : name, 0).object;
  }

  std::uint64_t take_number(StringRef& text) const {
    text = text.ltrim();
    std::uint64_t number = 0;
    const unsigned base = text.consume_front("0x") ? 16 : 10;
    if (text.consumeInteger(base, number)) refuse("a number is missing");
    return number;
  }

  /// An address is written whole, or as a distance from that of the last cost line.
  std::uint64_t take_position(StringRef& text) const {
    if (!positions_.starts_with("instr")) refuse("callgrind was run without --dump-instr=yes");
    StringRef word;
    std::tie(word, text) = text.ltrim().split(' ');
    if (positions_.ends_with("line")) text = text.split(' ').second;
    if (word == "*") return offset_;
    if (word.consume_front("+")) return offset_ + take_number(word);
    if (word.consume_front("-")) return offset_ - take_number(word);
    return take_number(word);
  }

  void read_cost(StringRef text) {
    offset_ = take_position(text);
    const Address here{object_, offset_};
    // The cost on the line after a call is the callee's.
    if (const std::optional<Transfer> transfer = std::exchange(pending_, {}))
      counts_.transfers[{here, transfer->target}] += transfer->count;
    else if (!text.trim().empty())
      counts_.executions[here] += take_number(text);
  }

  void read_jump(StringRef text) {
    const std::uint64_t taken = take_number(text);
    if (text.consume_front("/")) take_number(text);
    pending_ = {{object_, take_position(text)}, taken};
  }

  void read_call(StringRef text) {
    const std::uint64_t count = take_number(text);
    const Address target{callee_object_ ? callee_object_ : object_, take_position(text)};
    pending_ = {target, count};
    callee_object_ = nullptr;
    // Callgrind names an unknown function by its address, and marks recursion with a quote.
    counts_.callees.try_emplace(target, callee_.starts_with("0x") ? "" : callee_.split('\'').first);
  }

  const std::string& path_;
  std::size_t line_number_ = 0;
  Counts counts_;
  NumberedNames objects_;
  NumberedNames functions_;
  StringRef positions_;
  const std::string* object_ = counts_.address("", 0).object;
  std::uint64_t offset_ = 0;
  const std::string* callee_object_ = nullptr;  ///< Null if it is the caller's.
  StringRef callee_;
  std::optional<Transfer> pending_;  ///< It waits for the line that says where it starts.
  bool is_whole_ = false;
};

}  // namespace

Counts read_callgrind(std::string_view text, const std::string& path) {
  return CallgrindReader(path).read(text);
}

}  // namespace cyclecast::recording
