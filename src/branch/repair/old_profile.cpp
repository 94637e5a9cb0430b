#include "branch/repair/old_profile.h"

#include <llvm/ProfileData/InstrProfReader.h>

namespace cyclecast::repair {
namespace {

using namespace llvm;

// LLVM's reader finds a record only by its name and its hash, and the old hash is unknown. Its only
// other public way is to read every record, which is too slow for each compile of a large program.
// So this reads the private index, as tools/plugin/plugin.cpp does with the PassBuilder's options.
InstrProfReaderIndexBase& index_of(IndexedInstrProfReader& reader);
template <auto Member>
struct IndexAccess {
  friend InstrProfReaderIndexBase& index_of(IndexedInstrProfReader& reader) {
    return *(reader.*Member);
  }
};
template struct IndexAccess<&IndexedInstrProfReader::Index>;

/// The file does not say whether it is sparse. But any real program has functions that never ran.
bool lacks_empty_records(IndexedInstrProfReader& reader) {
  constexpr int fewest_records = 20, most_records = 1000;
  int seen = 0;
  for (NamedInstrProfRecord record; seen < most_records; ++seen) {
    if (errorToBool(reader.readNextRecord(record))) break;
    if (all_of(record.Counts, std::logical_not())) return false;
  }
  return seen >= fewest_records;
}

}  // namespace

std::unique_ptr<ProfileSummary> summary_of(const Module& module) {
  std::unique_ptr<ProfileSummary> summary(
      ProfileSummary::getFromMD(module.getProfileSummary(/*IsCS=*/false)));
  return summary && summary->getKind() == ProfileSummary::PSK_Instr ? std::move(summary) : nullptr;
}

std::unique_ptr<OldProfile> OldProfile::open(const std::string& path, const Module& module) {
  const std::unique_ptr<ProfileSummary> applied = summary_of(module);
  auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  std::unique_ptr<IndexedInstrProfReader> reader;
  if (!applied || !file ||
      errorToBool(IndexedInstrProfReader::create(std::move(*file)).moveInto(reader)))
    return nullptr;
  if (reader->hasSingleByteCoverage() ||
      reader->getSummary(/*UseCS=*/false).getTotalCount() != applied->getTotalCount())
    return nullptr;
  return std::make_unique<OldProfile>(std::move(reader));
}

OldProfile::OldProfile(std::unique_ptr<IndexedInstrProfReader> reader)
    : reader_(std::move(reader)), is_sparse_(lacks_empty_records(*reader_)) {}

OldProfile::~OldProfile() = default;

bool OldProfile::is_front_end() const { return !reader_->isIRLevelProfile(); }

std::optional<OldRecord> OldProfile::read_record(const std::string& name) {
  ArrayRef<NamedInstrProfRecord> versions;
  if (errorToBool(index_of(*reader_).getRecords(name, versions))) return std::nullopt;
  OldRecord sum;
  for (const NamedInstrProfRecord& version : versions) {
    if (version.Counts.empty()) continue;
    sum.has_no_counts |= version.getCountPseudoKind() != InstrProfRecord::NotPseudo;
    if (is_front_end() || reader_->instrEntryBBEnabled())
      sum.calls = sum.calls.value_or(0) + version.Counts.front();
    sum.largest_count += *max_element(version.Counts);
    for (const std::uint64_t count : version.Counts) sum.total_count += count;
    sum.counters = std::max(sum.counters, version.Counts.size());
  }
  return sum;
}

std::optional<OldRecord> OldProfile::record_of(const Function& function) {
  const auto [entry, is_new] = records_.try_emplace(&function);
  std::optional<OldRecord>& record = entry->second;
  if (!is_new) return record;
  // The name of a static function's record includes its file. Clang leaves that name in metadata.
  if (const MDNode* name = getPGOFuncNameMetadata(function))
    record = read_record(cast<MDString>(name->getOperand(0))->getString().str());
  else
    record = read_record(getIRPGOFuncName(function));
  // Before LLVM 18, IR instrumentation used the front end's form of names.
  if (!record && function.hasLocalLinkage()) record = read_record(getPGOFuncName(function));
  return record;
}

}  // namespace cyclecast::repair
