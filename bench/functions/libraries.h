// The functions to be timed, as shared libraries that are built in several ways.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cyclecast::bench {

/// No rule was chosen on the first four. The branch model is trained without any of them.
inline const std::vector<std::string> held_out_libraries = {"libjpeg", "libxml2", "openjpeg", "xz"},
                                      development_libraries = {
                                          "kernels", "zlib",   "lz4",     "bearssl", "libtommath",
                                          "mbedtls", "flac",   "opus",    "cmark",   "libwebp",
                                          "glpk",    "vorbis", "wavpack", "zstd"};

/// Returns CACHE/functions/PROGRAM.VARIANT.so.
std::filesystem::path library_path(const std::filesystem::path& cache, const std::string& program,
                                   const std::string& variant);

/// Builds those of the variants that are not there yet. Throws Failure.
void build_libraries(const std::filesystem::path& cache, const std::string& program,
                     std::vector<std::string> variants);

}  // namespace cyclecast::bench
