// An explanation for C: arrays of plain structs that point into the C++ one.
#include <fmt/format.h>

#include <deque>

#include "api/c_handles.h"

namespace cyclecast {
namespace {

class OwnedExplanation : public cyclecast_explanation {
 public:
  explicit OwnedExplanation(Explanation explanation)
      : cyclecast_explanation{}, whole_(std::move(explanation)) {
    prediction = to_c(whole_.prediction);
    contention = whole_.contention;
    next_bound = {to_string(whole_.next_bound.kind), whole_.next_bound.cycles};
    advice = whole_.advice.c_str();
    notes = joined(whole_.notes, " ");
    for (const auto& [kind, cycles] : whole_.bounds) bounds_.push_back({to_string(kind), cycles});
    for (const auto& [cause, cycles] : whole_.losses) losses_.push_back({cause.c_str(), cycles});
    for (const auto& [ports, cycles] : whole_.port_pressures)
      pressures_.push_back({ports.c_str(), cycles});
    for (const ExplainedInstruction& one : whole_.instructions)
      instructions_.push_back({one.offset, one.text.c_str(), one.form.c_str(), one.micro_ops,
                               one.latency, one.ports.c_str(), to_string(one.layer),
                               joined(one.remarks, ", "), one.is_placeholder, one.is_critical,
                               one.waits_for.data(), one.waits_for.size()});
    const Timeline& simulated = whole_.timeline ? *whole_.timeline : whole_.timeline.emplace();
    timeline_pace = simulated.pace;
    timeline_note = simulated.note.c_str();
    for (const TimelineRow& row : simulated.rows)
      rows_.push_back({row.iteration, row.instruction, row.issued, row.started, row.finished,
                       row.retired, row.ports.c_str(), to_string(row.wait), row.producer});

    point_at(bounds_, bounds, bound_count);
    point_at(losses_, losses, loss_count);
    point_at(pressures_, port_pressures, port_pressure_count);
    point_at(instructions_, instructions, instruction_count);
    point_at(whole_.critical_chain, critical_chain, critical_chain_length);
    point_at(rows_, timeline, timeline_row_count);
  }

 private:
  template <class Item>
  static void point_at(const std::vector<Item>& items, const Item*& first, size_t& count) {
    first = items.data();
    count = items.size();
  }

  const char* joined(const std::vector<std::string>& parts, std::string_view separator) {
    return texts_.emplace_back(fmt::format("{}", fmt::join(parts, separator))).c_str();
  }

  Explanation whole_;
  std::deque<std::string> texts_;
  std::vector<cyclecast_bound> bounds_;
  std::vector<cyclecast_bound> losses_;
  std::vector<cyclecast_port_pressure> pressures_;
  std::vector<cyclecast_explained_instruction> instructions_;
  std::vector<cyclecast_timeline_row> rows_;
};

}  // namespace
}  // namespace cyclecast

const cyclecast_explanation* cyclecast_explain(cyclecast_predictor* predictor, const uint8_t* bytes,
                                               size_t size, int timeline_iterations, char* error,
                                               size_t error_size) {
  using namespace cyclecast;
  const auto explain = [&]() -> Result<Explanation, std::string> {
    if (!predictor || (!bytes && size > 0)) return std::string(null_argument);
    const std::size_t iterations = std::max(timeline_iterations, 0);
    return predictor->predictor.explain(
        {bytes, size}, {.timeline = timeline_iterations != 0, .iterations = iterations});
  };
  return value_or_message(
      explain, [](const Explanation& whole) { return new OwnedExplanation(whole); }, error,
      error_size);
}

void cyclecast_explanation_free(const cyclecast_explanation* explanation) {
  delete static_cast<const cyclecast::OwnedExplanation*>(explanation);
}
