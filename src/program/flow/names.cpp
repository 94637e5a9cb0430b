#include "program/flow/names.h"

#include <fnmatch.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>
#include <cstdlib>

namespace cyclecast::flow {
namespace {

using llvm::StringRef;

/// Returns the character that Rust's legacy mangling writes as `$code$`, or "" for no such code.
std::string rust_escape(StringRef code) {
  constexpr std::pair<StringRef, const char*> named[] = {{"SP", "@"}, {"BP", "*"}, {"RF", "&"},
                                                         {"LT", "<"}, {"GT", ">"}, {"LP", "("},
                                                         {"RP", ")"}, {"C", ","}};
  for (const auto& [name, character] : named)
    if (code == name) return character;
  unsigned point = 0;
  if (!code.consume_front("u") || code.getAsInteger(16, point) || point < ' ') return "";
  char utf8[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
  char* end = utf8;
  return llvm::ConvertCodePointToUTF8(point, end) ? std::string(utf8, end) : "";
}

/// Rust's legacy mangling is that of C++, with a hash for a last component and with escapes for
/// what a C++ name cannot hold. Any other name is returned as it is.
std::string without_rust_hash(std::string name) {
  constexpr std::size_t hash_digits = 16;
  auto [path, tail] = StringRef(name).rsplit("::h");
  const StringRef suffix = tail.drop_while(llvm::isHexDigit);
  if (tail.size() - suffix.size() != hash_digits ||
      !(suffix.empty() || suffix.starts_with(" (.") || suffix.starts_with(".")))
    return name;
  std::string plain;
  while (!path.empty()) {
    // A component that would start with an escape has an underscore before it.
    if (path.starts_with("_$") && (plain.empty() || plain.ends_with("::")))
      path = path.drop_front();
    const auto [code, rest] = path.drop_front().split('$');
    if (const std::string character = path[0] == '$' ? rust_escape(code) : ""; !character.empty()) {
      plain += character;
      path = rest;
    } else if (path.consume_front("..")) {
      plain += "::";
    } else {
      plain += path[0];
      path = path.drop_front();
    }
  }
  return plain;
}

/// The options leave what a function's name has on other systems.
std::string demangled_for_windows(std::string_view name) {
  const auto options = static_cast<llvm::MSDemangleFlags>(
      llvm::MSDF_NoAccessSpecifier | llvm::MSDF_NoCallingConvention | llvm::MSDF_NoReturnType |
      llvm::MSDF_NoMemberType);
  char* plain = llvm::microsoftDemangle(name, nullptr, nullptr, options);
  std::string result(plain ? plain : name);
  std::free(plain);
  return result;
}

}  // namespace

std::string demangled(std::string_view name) {
  // The demanglers recurse once for each level of nesting.
  constexpr std::size_t longest = 4096;
  if (name.size() > longest) return std::string(name);
  return name.starts_with('?') ? demangled_for_windows(name)
                               : without_rust_hash(llvm::demangle(name));
}

std::string_view without_last_group(std::string_view text, char open, char close) {
  if (!text.ends_with(close)) return text;
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 1;) {
    depth += (text[at] == close) - (text[at] == open);
    if (depth == 0) return StringRef(text).take_front(at).rtrim();
  }
  return text;
}

std::string_view without_parameters(std::string_view whole) {
  const StringRef name =
      StringRef(whole).split('@').first.split(" [clone").first.split(" (.").first;
  const std::size_t close = name.rfind(')');
  if (close != StringRef::npos && name.substr(close).find_first_of(":.") == StringRef::npos)
    return without_last_group(name.take_front(close + 1), '(', ')');
  // Any other dot is part of the name, as it is in Go's main.sum.
  std::size_t end = name.size();
  for (const StringRef clone : {".cold", ".part.", ".isra.", ".constprop.", ".lto_priv.", ".llvm.",
                                ".localalias", ".specialized.", ".__uniq.", ".resolver", ".avx",
                                ".sse", ".arch_", ".default", "._omp_fn."})
    end = std::min(end, name.find(clone, 1));
  const auto [stem, number] = name.take_front(end).rsplit('.');
  return !stem.empty() && std::ranges::all_of(number, llvm::isDigit) ? stem : name.take_front(end);
}

bool matches(const std::string& pattern, const std::string& name) {
  return answers_to(name, pattern) || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace cyclecast::flow
