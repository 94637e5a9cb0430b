#include "fuzz/readers.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cmath>

#include "cost/linear/load_model.h"
#include "cost/model/registry.h"
#include "estimate/estimate.h"
#include "program/flow/instruction.h"
#include "program/flow/regions.h"
#include "program/input/objects/block_map.h"
#include "program/input/read.h"
#include "program/input/tables/batch.h"
#include "program/input/tables/labelled.h"
#include "program/profile/perf.h"
#include "program/recording/counts.h"
#include "program/recording/recording.h"

namespace cyclecast::fuzz {
namespace {

void find_regions(std::string_view contents, const std::string& format) {
  flow::CodeFile file = input::read({.path = "fuzz", .format = format}, contents);
  const flow::Selection selection{.symbol = contents.ends_with('*') ? "m*" : ""};
  for (const flow::Region& region : flow::RegionFinder(file, selection).next()) {
    require(!region.name.empty() && !region.bytes.empty());
    require(flow::valid_length(region.bytes) == region.bytes.size());
  }
}

void estimate_file(flow::Module file) {
  static const Model model =
      cost::ModelAccess::wrap(std::make_shared<cost::CpuModel>(cost::shipped_model("znver4")));
  estimate::Build build;
  build.push_back(std::move(file));
  estimate::estimate(build, model);
}

void read_batch(std::string_view contents) {
  input::TableReader reader(file_with(contents));
  for (input::TableChunk chunk; reader.next(chunk);)
    for (input::BatchRows rows(chunk); const input::BatchRow* row = rows.next();)
      require(row->bytes.empty() != row->error.empty());
}

}  // namespace

std::string file_with(std::string_view contents) {
  static const int file = memfd_create("fuzz", 0);
  require(ftruncate(file, 0) == 0 && pwrite(file, contents.data(), contents.size(), 0) >= 0);
  return fmt::format("/proc/self/fd/{}", file);
}

void listings(std::string_view contents) { find_regions(contents, "auto"); }

void hex(std::string_view contents) {
  find_regions(contents, contents.size() % 2 == 0 ? "hex" : "auto");
}

void tables(std::string_view contents) {
  accepts(read_batch, contents);
  for (const auto& block : input::read_labelled_blocks(file_with(contents)).blocks)
    require(!block.bytes.empty() && block.cycles > 0);
}

void objects(std::string_view contents) {
  if (contents.starts_with("\177ELF"))
    accepts(
        *+[](std::string_view elf) { estimate_file(input::read_block_map(elf, "fuzz")); },
        contents);
  find_regions(contents, "auto");
}

void runs(std::string_view contents) {
  if (recording::is_recording(contents))
    estimate_file(recording::read_recording(contents, "fuzz").code);
  else if (profile::is_perf_data(contents))
    profile::read_perf_data(contents, "fuzz");
  else if (contents.starts_with("cyclog"))
    recording::Counts().add_log(contents, "fuzz");
  else
    profile::read_perf_script(contents, "fuzz");
}

void block_models(std::string_view contents) {
  Predictor predictor{cost::ModelAccess::wrap(cost::load_model(file_with(contents)))};
  for (const char* block : {"480fafc94801d1", "480faf074883c708ffc975f4", "5048890f488b0f58"}) {
    const Bytes code = from_hex(block);
    if (const Result<Prediction> prediction = predictor.predict(code))
      require(std::isfinite(prediction->cycles) && prediction->cycles >= 0);
    (void)predictor.explain(code, {.timeline = true});
  }
}

}  // namespace cyclecast::fuzz

/// LLVM's archives are not instrumented, so they do not undo the poisoning that its headers do.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __asan_default_options() { return "allow_user_poisoning=0"; }

/// LLVM is built without exceptions, so it frees nothing when one of its fatal errors is thrown.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() {
  return "leak:^llvm::\nleak:^createTable\nleak:AsmParser::\nleak:std::operator+<char";
}
