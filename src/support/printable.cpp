#include "support/printable.h"

#include <fcntl.h>
#include <iconv.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "support/error.h"
#include "support/files.h"

namespace cyclecast {
namespace {

constexpr unsigned char delete_character = 0x7f;
constexpr std::uint32_t last_control = 0x9f;
constexpr std::uint32_t last_code_point = 0x10ffff;
constexpr std::string_view replacement_character = "\ufffd";

bool is_control(std::uint32_t letter) {
  return (letter < ' ' && letter != '\n' && letter != '\t') ||
         (letter >= delete_character && letter <= last_control);
}

void close_decoder(iconv_t decoder) { iconv_close(decoder); }

/// Returns its code point and its size in bytes, which is 0 if the text does not start with UTF-8.
std::pair<std::uint32_t, std::size_t> first_character(iconv_t decoder, std::string_view text) {
  constexpr std::size_t longest_character = 4;
  std::uint32_t letter = 0;
  char *from = const_cast<char*>(text.data()), *to = reinterpret_cast<char*>(&letter);
  std::size_t available = std::min(text.size(), longest_character), room = sizeof letter;
  iconv(decoder, &from, &available, &to, &room);
  return {letter, letter > last_code_point ? 0 : from - text.data()};
}

/// A batch prints hundreds of megabytes a second, so this is written for the compiler to vectorize.
bool is_plain_ascii(std::string_view text) {
  constexpr std::size_t step = 64;
  unsigned char odd = 0;
  const auto look_at = [&](unsigned char letter) {
    odd |= ((letter < ' ') & (letter != '\n')) | (letter >= delete_character);
  };
  for (; text.size() >= step; text.remove_prefix(step))
    for (std::size_t i = 0; i < step; ++i) look_at(text[i]);
  std::ranges::for_each(text, look_at);
  return odd == 0;
}

struct GuardedStream {
  int descriptor;
  std::string unfinished;  ///< A buffer may end in the middle of a character.
};

ssize_t write_printable(void* cookie, const char* data, std::size_t size) {
  auto& [descriptor, unfinished] = *static_cast<GuardedStream*>(cookie);
  if (unfinished.empty() && is_plain_ascii({data, size}))
    return write_all(descriptor, {data, size}) ? size : 0;
  std::string text = unfinished.append(data, size);
  const auto ascii = std::find_if(text.rbegin(), text.rend(), isascii).base();
  unfinished.assign(ascii, text.end());
  text.erase(ascii, text.end());
  return write_all(descriptor, printable(text)) ? size : 0;
}

std::FILE* open_guarded(GuardedStream& stream, int buffering) {
  std::FILE* file = fopencookie(&stream, "w", {.write = write_printable});
  std::setvbuf(file, nullptr, buffering, BUFSIZ);
  return file;
}

}  // namespace

std::string printable(std::string_view text) {
  if (is_plain_ascii(text)) return std::string(text);
  const std::unique_ptr<void, decltype(&close_decoder)> decoder(iconv_open("WCHAR_T", "UTF-8"),
                                                                close_decoder);
  std::string result;
  while (!text.empty()) {
    const auto [letter, size] = first_character(decoder.get(), text);
    if (size == 0)
      result += replacement_character;
    else if (is_control(letter))
      result += fmt::format("\\u{:04x}", letter);
    else
      result += text.substr(0, size);
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return result;
}

void guard_standard_streams() {
  // Opened for the wrong direction, each still fails as a closed one does.
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(descriptor, F_GETFD) < 0)
      open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  // No library call puts a filter on an open stream, so these two are replaced, which glibc allows.
  // Passing a filtered stream around instead would let one forgotten `fmt::print` undo the guard.
  // They are never freed, because the C library flushes them after every destructor has run.
  static GuardedStream* const streams = new GuardedStream[]{{STDOUT_FILENO}, {STDERR_FILENO}};
  stdout = open_guarded(streams[0], isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF);
  stderr = open_guarded(streams[1], _IONBF);
}

}  // namespace cyclecast
