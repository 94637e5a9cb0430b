// The library's results as the classes of cyclecast._results, whose fields are in the same order.
// An enumeration becomes its name, as in the JSON, and a set of bits a list of names.
#include "exported.h"
#include "report/explanation_text.h"
#include "report/html/explanation.h"
#include "report/predictions.h"

namespace cyclecast::python {
namespace {

template <class... Fields>
Object make(const char* class_name, Fields&&... fields) {
  return own(PyObject_CallFunctionObjArgs(
      result_class(class_name).get(), to_python(std::forward<Fields>(fields)).get()..., nullptr));
}

std::vector<const char*> register_names(RegisterSet set) {
  std::vector<const char*> names;
  for (int number = 0; number < static_cast<int>(Register::none); ++number)
    if (set & set_of(Register(number))) names.push_back(to_string(Register(number)));
  return names;
}

std::vector<const char*> flag_names(FlagSet set) {
  std::vector<const char*> names;
  for (const auto& [bit, name] : {std::pair(flag::carry, "cf"),
                                  {flag::parity, "pf"},
                                  {flag::adjust, "af"},
                                  {flag::zero, "zf"},
                                  {flag::sign, "sf"},
                                  {flag::direction, "df"},
                                  {flag::overflow, "of"}})
    if (set & bit) names.push_back(name);
  return names;
}

Object register_name(Register one) {
  return one == Register::none ? to_python(std::nullopt) : to_python(to_string(one));
}

/// An explanation's text and page are made only if they are asked for.
struct ExplainedBlock : Explanation {
  Model model;
};

std::string headline_of(const ExplainedBlock& block) {
  return fmt::format("{:.2f} cycles per iteration, bottleneck: {}, on {}", block.prediction.cycles,
                     to_string(block.prediction.bottleneck), report::model_title(block.model));
}

std::string text_of(const ExplainedBlock* block) {
  std::string text = headline_of(*block) + '\n';
  for (const std::string& note : block->notes) text += fmt::format("  {}\n", note);
  return text + report::explanation_text(*block) + report::timeline_text(*block);
}

std::string html_of(const ExplainedBlock* block) {
  return report::html::Markup()
      .add("<p><b>{}</b></p>\n", headline_of(*block))
      .notes(block->notes)
      .append(report::html::explanation_figures(*block))
      .fragment();
}

}  // namespace

Object to_python(const Prediction& prediction) {
  return make("Prediction", prediction.cycles, prediction.latency, to_string(prediction.bottleneck),
              to_string(prediction.mode), prediction.has_placeholder);
}

Object to_python(const Bound& bound) { return make("Bound", to_string(bound.kind), bound.cycles); }

Object to_python(const Loss& loss) { return make("Loss", loss.cause, loss.cycles); }

Object to_python(const PortPressure& pressure) {
  return make("PortPressure", pressure.ports, pressure.cycles);
}

Object to_python(const ExplainedInstruction& line) {
  return make("ExplainedInstruction", line.offset, line.text, line.form, line.micro_ops,
              line.latency, line.ports, to_string(line.layer), line.is_placeholder,
              line.is_critical, line.remarks, line.waits_for);
}

Object to_python(const TimelineRow& row) {
  return make("TimelineRow", row.iteration, row.instruction, row.issued, row.started, row.finished,
              row.retired, row.ports, to_string(row.wait), row.producer);
}

Object to_python(const Timeline& timeline) {
  return make("Timeline", timeline.rows, timeline.pace, timeline.note);
}

Object to_python(const Explanation& explanation, const Model& model) {
  return make("Explanation", explanation.prediction, explanation.bounds, explanation.contention,
              explanation.losses, explanation.next_bound, explanation.advice,
              explanation.port_pressures, explanation.instructions, explanation.critical_chain,
              explanation.chain_is_carried, explanation.notes, explanation.timeline,
              std::make_unique<ExplainedBlock>(ExplainedBlock{explanation, model}));
}

Object to_python(const MemoryAccess& access) {
  return make("MemoryAccess", register_name(access.segment), register_name(access.base),
              register_name(access.index), access.scale, access.displacement, access.size,
              access.is_read, access.is_written);
}

Object to_python(const Effects& effects) {
  return make("Effects", effects.form, effects.length, register_names(effects.registers_read),
              register_names(effects.registers_written), flag_names(effects.flags_read),
              flag_names(effects.flags_written), flag_names(effects.flags_undefined),
              std::vector(effects.memory().begin(), effects.memory().end()));
}

Object to_python(const Measurement& timed) {
  return make("Measurement", timed.cycles, timed.spread, to_string(timed.mode), timed.is_clean,
              timed.notes);
}

Functions explanation_functions() {
  return {exported<text_of>("explanation_text"), exported<html_of>("explanation_html")};
}

}  // namespace cyclecast::python
