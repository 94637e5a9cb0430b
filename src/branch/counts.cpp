#include "branch/counts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MD5.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "branch/sites.h"

namespace cyclecast::branch {

using namespace llvm;

std::string bitcode_of(const Module& module) {
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream, /*ShouldPreserveUseListOrder=*/true);
  return bitcode;
}

std::string stem_for(StringRef bitcode) {
  return MD5::hash(arrayRefFromStringRef(bitcode)).digest().str().str();
}

Expected<SiteCounts> read_counts(Module& module, ArrayRef<std::string> files,
                                 function_ref<void(const std::string&)> skip) {
  const std::vector<Instruction*> sites = sites_of(module);
  SiteCounts counts;
  std::size_t words = 1;
  for (const Instruction* site : sites) {
    counts[site].resize(outcome_count(*site));
    words += outcome_count(*site);
  }
  for (const std::string& path : files) {
    const auto file = MemoryBuffer::getFile(path);
    if (!file) return createFileError(path, file.getError());
    if ((*file)->getBuffer().find_first_not_of('\0') == StringRef::npos) {
      skip(path);
      continue;
    }
    const char* next = (*file)->getBufferStart();
    const auto read = [&] { return support::endian::readNext<uint64_t, endianness::little>(next); };
    if ((*file)->getBufferSize() != words * sizeof(std::uint64_t) || read() != counts_signature)
      return createStringError(path +
                               ": damaged counts, or those of a newer cyclecast; delete them and "
                               "run the program again");
    for (const Instruction* site : sites)
      for (std::uint64_t& count : counts[site]) count += read();
  }
  return counts;
}

Expected<SiteCounts> collected_counts(Module& module, StringRef folder) {
  if (folder.empty()) return createStringError("the source `counts` needs CYCLECAST_COUNTS=DIR");
  const std::string stem = stem_for(bitcode_of(module));
  std::vector<std::string> files;
  std::error_code error;
  for (sys::fs::directory_iterator at(folder, error), end; at != end && !error; at.increment(error))
    if (const StringRef name = sys::path::filename(at->path());
        name.starts_with(stem) && name.ends_with(".counts"))
      files.push_back(at->path());
  if (error) return createFileError(folder, error);
  return read_counts(module, files, [](const std::string& path) {
    errs() << "cyclecast: warning: " << path << ": it is empty, and is skipped\n";
  });
}

}  // namespace cyclecast::branch
