#include "program/input/foreign.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

#include "program/input/text/assembly/syntax.h"
#include "support/error.h"

namespace cyclecast::input {
namespace {

struct Language {
  const char* what;
  const char* advice;
  const char* pattern;  ///< A line that matches it identifies the language.
  /// One such line is enough. Otherwise they must outnumber the lines that are plainly x86-64.
  bool is_decisive = false;
};

constexpr const char* recompile =
    "only x86-64 is supported, so compile it with --target=x86_64-linux-gnu";

constexpr Language languages[] = {
    {"Go's own assembly", "build it, and pass what go tool objdump prints",
     R"(^TEXT[[:space:]].*\(SB\) *,)", true},
    {"input for m4", "pass the assembly or the object file that its build makes",
     R"(^(define|include|include_src|ifelse|ifdef)\(`|^dnl |^(PROLOGUE|ASM_START)\()", true},
    {"a Perl script", "run it, and pass the assembly that it writes",
     R"(^#! */.*perl|^(my )?\$code *\.?= *<<)", true},
    {"LLVM IR", "make assembly from it with llc, or with clang -S -O2",
     R"(^(; ModuleID|target (triple|datalayout) =|(define|declare) .*@.*\(|%[-[:alnum:]._]+ = [a-z]))"},
    {"AArch64 assembly", recompile,
     R"(^\.arch armv[89]|(^|[[:space:]])[a-z0-9.]+[[:space:]]+([xwq][0-9]+|v[0-9]+\.[0-9]*[bhsd]), *([xwvq][0-9]|\[[xs]|#|sp|[wx]zr|[0-9]))"},
    {"32-bit Arm assembly", recompile,
     R"(^\.(syntax unified|eabi_attribute|thumb)|[[:space:]]r[0-7],.* #-?[0-9]|^(ldr|str)[a-z.]*[[:space:]]+r[0-9]|^(add|sub|mul|orr|eor)s?[[:space:]]+r[0-7], *r[0-9]+, *r[0-9]|^bx[[:space:]]+lr)"},
    {"RISC-V assembly", recompile,
     R"(^\.attribute .*"rv(32|64)|^\.option (no)?pic|[[:space:]]f?[ast][0-9]+, *(f?[ast][0-9]|zero|sp|-?[0-9]+(\((sp|[ast][0-9])|$)))"},
    {"MIPS or LoongArch assembly", recompile,
     R"([a-z][[:space:]]+\$([avt]?[0-9]+|sp), *\$([avt]?[0-9]+|sp|zero))"},
    {"PowerPC assembly", recompile,
     R"(^(\.abiversion|blr$|mflr|(lwz|stw|std|addi|ld|mullw)[[:space:]]+r?[0-9]+,))"},
    {"WebAssembly", recompile, R"(^\(?(local\.get|i32\.|\.functype|module$))"},
    {"PTX", recompile, R"(^(\.target sm_|ld\.(param|global)\.))"},
    {"32-bit x86", "only x86-64 is supported, so compile it with -m64",
     R"(^(pushl[[:space:]]+%e|push[[:space:]]+e[bsd][pxi]$))"},
    {"a part of a file that uses x86inc.asm", "pass the whole file, with its %include lines",
     R"(^(cglobal[[:space:]]|INIT_(MMX|[XYZ]MM)|mov[auh][[:space:]]+m[0-9]+,))"},
    {"Rust source", "compile it with rustc -O --emit asm and pass the result",
     R"(^(pub )?(unsafe )?fn [[:alnum:]_]+ *[(<])"},
    {"C or C++ source",
     "compile it with gcc -O2 -S and pass the assembly, or give it to cyclecast estimate",
     R"(^((for|while) *\(|return[ ;(].*;|template *<|[[:alpha:]_][[:alnum:]_:<>*& ]*[ *&][[:alnum:]_:]+ *\(.*\)( const)? *(\{.*)?$))"},
    {"a table of blocks", "pass it with --batch",
     R"(^"?(hex"?([,;	]|$)|[[:xdigit:]]{4,}"?[,;	] *"?[0-9]+[.,][0-9]))"},
};

/// Other architectures have registers called r8 or sp too, but none of these.
bool names_64_bit_register(StringRef code) {
  static const llvm::Regex pattern(
      "(^|[^[:alnum:]_])(r[a-d]x|r[sd]i|r[sbi]p|[xyz]mm[0-9]+|%r[0-9]+)($|[^[:alnum:]_])",
      llvm::Regex::IgnoreCase);
  take_label(code);
  return is_mnemonic(InstructionText(code).mnemonic) && pattern.match(code);
}

}  // namespace

void refuse_binary(StringRef contents, const std::string& name) {
  using Magic = llvm::file_magic;
  const StringRef start = contents.take_front(4096);
  const bool binary = !is_utf16(start) && std::ranges::any_of(start.bytes(), [](unsigned char c) {
    return c < '\t' || (c > '\r' && c < '\x1a');
  });
  const Magic magic = llvm::identify_magic(contents);
  if (!binary) return;
  if (magic == Magic::bitcode)
    fail(
        "{}: this is LLVM IR, as bitcode; make assembly from it with llc, or compile without -flto",
        name);
  if (magic == Magic::coff_cl_gl_object)
    fail("{}: this object file holds no machine code; compile it without /GL", name);
  fail(
      "{}: neither an object file nor text in UTF-8 or UTF-16 with a byte-order mark; if it is "
      "raw machine code, add --format raw",
      name);
}

void refuse_foreign_text(const Text& text, bool could_be_source) {
  constexpr std::size_t most_lines = 400;
  constexpr std::size_t most_characters = 160;
  std::vector<Line> lines;
  LineSplitter splitter;
  std::size_t most = 0;  // A language needs more lines than this, at first those of x86-64.
  for (const Line& line : text.first_lines(most_lines)) {
    const StringRef code = line.text.trim().take_front(most_characters);
    // Of comments, only those that start a file of LLVM's or a script are evidence.
    if (splitter.split(line.text, false).statements.empty() && !code.starts_with("#!") &&
        !code.contains("ModuleID"))
      continue;
    lines.push_back({line.number, code});
    most += names_64_bit_register(code);
  }
  std::string message;
  for (const Language& language : languages) {
    const llvm::Regex pattern(language.pattern);
    const bool is_source = StringRef(language.what).ends_with("source");
    const auto matches = [&](const Line& line) {
      // Source text has a place in a disassembly, and a demangled call reads like C.
      if (is_source &&
          (!could_be_source || looks_like_instruction(line.text) || line.text.ends_with(":")))
        return false;
      return pattern.match(line.text);
    };
    const std::size_t count = std::ranges::count_if(lines, matches);
    if (count <= (language.is_decisive ? 0 : most)) continue;
    most = count;
    message = text.message(std::ranges::find_if(lines, matches)->number,
                           fmt::format("this is {}; {}", language.what, language.advice));
    if (language.is_decisive) break;
  }
  if (!message.empty()) throw Failure(message);
}

}  // namespace cyclecast::input
