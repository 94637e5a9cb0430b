#include "calibration/sequences/sequence_set.h"

#include <sys/file.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>

#include "calibration/blocks/llvm_mca.h"
#include "program/input/tables/labelled.h"
#include "support/error.h"
#include "support/files.h"
#include "support/progress.h"
#include "support/stored_file.h"
#include "timing/generate/sequences.h"
#include "timing/measure.h"
#include "timing/random.h"

namespace cyclecast::training {
namespace {

constexpr std::size_t rows_per_write = 2000;

/// A comment that says how the rows are made, and the columns' names.
std::string heading(const SequenceSet& set) {
  Json made = {{"cpu", set.cpu},       {"seed", set.seed},
               {"count", set.count},   {"lengths", {set.min_length, set.max_length}},
               {"memory", set.memory}, {"shard", {set.shard + 1, set.shards}}};
  if (set.labels == Labels::llvm_mca) made["labels"] = llvm_mca_name();
  if (set.labels == Labels::measure)
    made.update({{"labels", "measure"},
                 {"protocol", timing::protocol_version},
                 {"values", set.random_values ? "random" : "standard"},
                 {"processes", set.processes},
                 {"rounds", set.rounds}});
  return fmt::format("# {}\n{}\n", Json::parse(stored_text(input::blocks_format, made)).dump(),
                     set.labels == Labels::none ? "hex" : "hex,cycles,clean,error");
}

std::uint64_t seed_of_row(const SequenceSet& set, std::size_t row) {
  return timing::Random(set.seed).bits() + row;
}

Bytes sequence_of_row(const SequenceSet& set, const timing::Sequences& sequences, std::size_t row) {
  const std::size_t length = set.min_length + row % (set.max_length - set.min_length + 1);
  return sequences.make(seed_of_row(set, row), length, set.memory);
}

std::vector<timing::Measurement> label(const SequenceSet& set, std::span<const Bytes> blocks,
                                       std::size_t first_row,
                                       decltype(timing::Options::deadline) deadline = {}) {
  if (set.labels == Labels::measure) {
    timing::Options options{.processes = set.processes,
                            .rounds = set.rounds,
                            .patience = set.patience,
                            .deadline = deadline};
    if (set.random_values) options.random_values = seed_of_row(set, first_row);
    return timing::measure(blocks, options);
  }
  std::vector<timing::Measurement> labels;
  for (const float cycles : run_llvm_mca(blocks, set.cpu).cycles)
    labels.push_back(
        {.cycles = cycles, .clean = true, .error = cycles > 0 ? "" : "llvm-mca refused it"});
  return labels;
}

std::string labelled_rows(const SequenceSet& set, std::span<const Bytes> blocks,
                          std::size_t first_row, SequenceTotals& totals) {
  std::string rows;
  const Bytes* block = blocks.data();
  for (timing::Measurement& result : label(set, blocks, first_row)) {
    rows += to_hex(*block++);
    if (result.error.empty()) {
      rows += fmt::format(",{:.4g},{:d},\n", result.cycles, result.clean);
      totals.noisy += !result.clean;
    } else {
      std::erase(result.error, '"');
      rows += fmt::format(",,,\"{}\"\n", result.error);
      ++totals.unlabelled;
    }
  }
  return rows;
}

std::size_t first_row_of(std::size_t shard, const SequenceSet& set) {
  return set.count * shard / set.shards;
}

SequenceTotals write_rows(const SequenceSet& set, std::size_t rows_done, std::FILE* out,
                          std::string_view name) {
  const std::size_t begin = first_row_of(set.shard, set) + rows_done;
  const std::size_t end = std::max(begin, first_row_of(set.shard + 1, set));
  const timing::Sequences sequences(set.features);
  Progress progress("Generating", end - begin);
  SequenceTotals totals;
  for (std::size_t first = begin; first < end; first += rows_per_write) {
    std::vector<Bytes> blocks;
    std::string rows;
    for (std::size_t row = first; row < std::min(first + rows_per_write, end); ++row) {
      blocks.push_back(sequence_of_row(set, sequences, row));
      if (set.labels == Labels::none) rows += to_hex(blocks.back()) + '\n';
    }
    if (set.labels != Labels::none) rows = labelled_rows(set, blocks, first, totals);
    if (std::fputs(rows.c_str(), out) < 0 || std::fflush(out) != 0)
      fail("{}: cannot write: {}", name, std::strerror(errno));
    totals.rows += blocks.size();
    progress.advance(blocks.size());
  }
  return totals;
}

/// Cuts off a row that was only partly written, and counts the rest.
std::size_t rows_to_resume_after(const std::string& partial, const std::string& wanted_heading) {
  std::string text = read_file(partial);
  if (!text.starts_with(wanted_heading) && !wanted_heading.starts_with(text))
    fail("{}: this unfinished data set was made with other options; repeat those, or remove it",
         partial);
  text.resize(text.size() < wanted_heading.size() ? 0 : text.rfind('\n') + 1);
  std::filesystem::resize_file(partial, text.size());
  return text.empty() ? 0 : std::ranges::count(text.substr(wanted_heading.size()), '\n');
}

}  // namespace

Examples labelled_sequences(const SequenceSet& set,
                            std::chrono::steady_clock::time_point deadline) {
  const timing::Sequences sequences(set.features);
  std::vector<Bytes> blocks;
  blocks.reserve(set.count);
  for (std::size_t row = 0; row < set.count; ++row)
    blocks.push_back(sequence_of_row(set, sequences, row));
  const std::vector<timing::Measurement> labels = label(set, blocks, 0, deadline);

  constexpr std::ptrdiff_t least_clean = 2000;
  const std::ptrdiff_t clean = std::ranges::count(labels, true, &timing::Measurement::clean);
  Examples examples;
  x86::Decoder decoder;
  for (std::size_t row = 0; row < set.count; ++row)
    if (clean >= least_clean ? labels[row].clean : labels[row].error.empty())
      examples.push_back(*make_example(std::move(blocks[row]), labels[row].cycles, decoder));
  if (clean < std::ssize(examples))
    warn("the machine was noisy: only {} of the {} labels are clean", clean, examples.size());
  return examples;
}

SequenceTotals print_sequences(const SequenceSet& set, std::FILE* out) {
  // Bare sequences are an input for other tools, and say nothing that could go stale.
  std::fputs(set.labels == Labels::none ? "hex\n" : heading(set).c_str(), out);
  return write_rows(set, 0, out, "the output");
}

SequenceTotals write_sequences(const SequenceSet& set, const std::string& path) {
  namespace fs = std::filesystem;
  const std::string start = heading(set);
  std::error_code error;
  if (fs::exists(path, error) && !fs::is_regular_file(path, error))
    fail("{}: cannot write: it is not a regular file", path);
  if (const std::string text = fs::exists(path, error) ? read_file(path) : "";
      text.starts_with(start)) {
    const std::size_t rows = std::count(text.begin() + start.size(), text.end(), '\n');
    if (rows < first_row_of(set.shard + 1, set) - first_row_of(set.shard, set))
      fail("{0}: it ends after {1} rows; rename it to {0}.partial to resume", path, rows);
    warn("{} is already complete; remove it to make it again", path);
    return {};
  }
  fs::create_directories(fs::path(path).parent_path(), error);
  const std::string partial = path + ".partial";
  const auto close = [](std::FILE* opened) { std::fclose(opened); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(partial.c_str(), "ae"));
  if (!file) fail("{}: cannot write: {}", partial, std::strerror(errno));
  if (flock(fileno(file.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    fail("{}: another process is writing it; give each shard a file of its own", partial);

  const std::size_t rows_done = rows_to_resume_after(partial, start);
  if (rows_done > 0) inform("Resuming {} after {} rows.\n", path, rows_done);
  if (fs::is_empty(partial)) std::fputs(start.c_str(), file.get());
  const SequenceTotals totals = write_rows(set, rows_done, file.get(), partial);
  if (std::fflush(file.get()) != 0 || std::rename(partial.c_str(), path.c_str()) != 0)
    fail("{}: cannot write: {}", path, std::strerror(errno));
  return totals;
}

}  // namespace cyclecast::training
