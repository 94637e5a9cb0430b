#include "calibration/host/clock.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "cost/model/model_file.h"
#include "program/input/tables/labelled.h"
#include "support/error.h"
#include "support/files.h"
#include "support/progress.h"
#include "x86/host.h"

namespace cyclecast::training {
namespace {

constexpr std::size_t blocks_per_slice = 1000;
constexpr int careful_processes = 3;
/// A checkpoint has tens of megabytes, so writing one after every slice would slow the run.
constexpr std::chrono::seconds between_saves{15};

std::string heading(std::string_view cpu) {
  return fmt::format("# cyclecast calibration timings, format 1, protocol {}, on {}\nhex,cycles\n",
                     timing::protocol_version, cpu);
}

/// A noisy reading is useless, so waiting for a quiet core costs nothing. The wait still times out
/// now and then, which is how a busy machine is distinguished from a slow one.
timing::Options options_until(Deadline deadline, Clock::Care care) {
  using namespace std::chrono;
  const auto patience = duration_cast<milliseconds>((deadline - steady_clock::now()) / 8);
  return {.processes = care == Clock::quick ? 1 : careful_processes,
          .patience = std::clamp<milliseconds>(patience, 1ms, 1min),
          .deadline = deadline};
}

}  // namespace

Clock::Clock(Measure measure, std::string checkpoint)
    : measure_(std::move(measure)), checkpoint_(std::move(checkpoint)) {
  if (checkpoint_.empty() || !std::filesystem::exists(checkpoint_)) return;
  if (!read_file(checkpoint_).starts_with(heading(x86::host().name))) {
    warn("{} is from another CPU or protocol, so calibration starts again", checkpoint_);
    return;
  }
  timings_ = read_timings(checkpoint_).timings;
  inform("Resuming with {} timings from {}\n", timings_.size(), checkpoint_);
}

void Clock::time(std::span<const Bytes> blocks, Care care) {
  std::vector<Bytes> queue;
  std::set<Bytes> queued;
  for (const Bytes& block : blocks)
    if (!timings_.contains(block) && queued.insert(block).second) queue.push_back(block);
  take_turns(std::move(queue), care);
}

void Clock::confirm(std::span<const Bytes> blocks) {
  take_turns({blocks.begin(), blocks.end()}, typical);
}

void Clock::take_turns(std::vector<Bytes> queue, Care care) {
  if (!measure_) return;
  Progress progress("Timing", queue.size());
  for (std::size_t next = 0; next < queue.size();) {
    const std::size_t count = std::min(blocks_per_slice, queue.size() - next);
    for (const timing::Measurement& result :
         measure_(std::span(queue).subspan(next, count), options_until(deadline, care))) {
      Bytes block = std::move(queue[next++]);
      if (!result.calm && result.error.empty()) {
        ++noisy_;
        queue.push_back(std::move(block));
        continue;
      }
      progress.advance();
      if (care == typical ? result.calm : result.clean) timings_[block] = result.cycles;
    }
    save();
    if (std::chrono::steady_clock::now() >= deadline) break;
  }
}

void Clock::save() {
  if (checkpoint_.empty() || timings_.empty() || std::chrono::steady_clock::now() < next_save_)
    return;
  write_file_atomically(checkpoint_, timings_text(timings_, x86::host().name));
  next_save_ = std::chrono::steady_clock::now() + between_saves;
}

std::optional<float> Clock::cycles(const Bytes& block) const {
  const auto found = timings_.find(block);
  return found == timings_.end() ? std::nullopt : std::optional(found->second);
}

std::string timings_text(const Timings& timings, std::string_view cpu) {
  std::string text = heading(cpu);
  for (const auto& [block, cycles] : timings)
    text += fmt::format("{},{:.3f}\n", to_hex(block), cycles);
  return text;
}

KeptTimings read_timings(const std::string& path) {
  const std::string text = read_file(path);
  const std::string_view first_line = std::string_view(text).substr(0, text.find('\n'));
  const auto word_after = [&](std::string_view lead) {
    const std::size_t place = first_line.find(lead);
    if (place == first_line.npos)
      fail("{}:1: the timings that `calibrate` keeps start with a line like '{}'", path,
           heading("CPU").substr(0, heading("CPU").find('\n')));
    const std::string_view rest = first_line.substr(place + lead.size());
    return std::string(rest.substr(0, rest.find_first_of(" ,\"\r")));
  };
  if (std::strtol(word_after("timings, format 1, protocol ").c_str(), nullptr, 10) <
      cost::first_trusted_protocol)
    fail("{}: it was timed by an older method, which made loops too slow", path);
  KeptTimings kept{word_after(", on ")};
  // A short calibration may have left a set with nothing but its heading.
  if (std::ranges::count(text.substr(0, text.find_last_not_of("\r\n")), '\n') > 1)
    for (input::LabelledBlock& row : input::read_labelled_blocks(path).blocks)
      kept.timings.emplace(std::move(row.bytes), row.cycles);
  return kept;
}

}  // namespace cyclecast::training
