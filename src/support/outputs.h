// Checks an output before the work starts: it must be writable, and must not destroy a user's file.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace cyclecast {

/// What a subcommand writes. We cannot know which files a compiler or a user's command reads, so an
/// output replaces a file only if that is empty or of the output's own kind.
struct FileKind {
  std::string name;  ///< As in "a recording".
  std::function<bool(const std::string& path)> matches;
};

/// The kind of file whose first bytes match this regular expression.
FileKind kind_starting_with(std::string name, const std::string& pattern);

/// The kind of file that opens with the JSON member "format". `format` is a regular expression.
FileKind kind_with_format(std::string name, const std::string& format);

/// Throws Failure if `write_file_atomically` could not write there, or would replace a file of
/// another kind. It leaves nothing behind.
void check_output(const std::string& path, const FileKind& kind);

/// Throws Failure unless files can be made in the folder, which need not exist yet.
void check_output_folder(const std::filesystem::path& folder);

/// Throws Failure if the folder, which is about to be deleted, holds files but not `own_file`.
void check_own_folder(const std::filesystem::path& folder, std::string_view own_file);

}  // namespace cyclecast
