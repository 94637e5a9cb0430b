#include "estimate/record/valgrind_log.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include "x86/zydis.h"

namespace cyclecast::recording {
namespace {

using llvm::StringRef;

/// Most lines start with the number of the process, as in "==123== " or "--123-- ".
StringRef message_of(StringRef line) {
  return (line.starts_with("==") || line.starts_with("--") ? line.split(' ').second : line).trim();
}

std::uint64_t number_after(StringRef label, StringRef message) {
  std::uint64_t number = 0;
  return message.split(label).second.consumeInteger(0, number) ? 0 : number;
}

/// Reads bytes that are written as in "0x62 0xF1 0x7D".
std::string instruction_in(StringRef list) {
  Bytes bytes;
  for (const StringRef word : llvm::split(list.trim(), ' '))
    bytes.push_back(number_after(" ", " " + word.str()));
  return x86::disassemble(bytes, 0);
}

}  // namespace

ValgrindLog read_valgrind_log(std::string_view text) {
  ValgrindLog log;
  std::string object, unknown_instruction;
  bool is_dying = false;
  for (const StringRef line : llvm::split(text, '\n')) {
    StringRef message = message_of(line);
    if (message.consume_front("Command: ")) {
      log.command = message;
    } else if (message.consume_front("Reading syms from ")) {
      object = message;
    } else if (message.starts_with("svma ")) {
      log.shifts.emplace_back(object,
                              number_after("avma ", message) - number_after("svma ", message));
    } else if (message.contains("debuginfo reader: ")) {
      log.unreadable_file = object;
    } else if (message.consume_front("vex amd64->IR: unhandled instruction bytes:")) {
      unknown_instruction = instruction_in(message);
    } else if (message.contains("default action of signal 4 ")) {
      // A program may also try an instruction, catch the signal, and go on without it.
      is_dying = !unknown_instruction.empty();
    } else if (is_dying && message.starts_with("at 0x")) {
      log.fatal_instruction = fmt::format("`{}` in {}", unknown_instruction,
                                          message.split(": ").second.split(" (").first.str());
      is_dying = false;
    } else if (log.own_failure.empty() &&
               (line.starts_with("valgrind: ") || line.starts_with("Callgrind: "))) {
      log.own_failure = line.split(' ').second;
    }
  }
  // The tool is loaded with a shift of 0, and would hide a program that has the same.
  std::erase_if(log.shifts,
                [](const auto& each) { return StringRef(each.first).contains("/callgrind-"); });
  return log;
}

}  // namespace cyclecast::recording
