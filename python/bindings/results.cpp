// The read-only classes that Model returns. An enumeration becomes its name, as in the JSON.
#include "bindings.h"
#include "report/explanation_text.h"
#include "report/html/explanation.h"
#include "report/predictions.h"

namespace cyclecast::python {
namespace {

template <class Owner, class Enumeration>
auto name_in(Enumeration Owner::* member) {
  return [member](const Owner& owner) { return to_string(owner.*member); };
}

void bind_figures(nb::module_& module) {
  show_attributes(
      nb::class_<Prediction>(module, "Prediction", "A model's prediction for a block.")
          .def_ro("cycles", &Prediction::cycles, "Core cycles per iteration in steady state.")
          .def_ro("latency", &Prediction::latency, "The critical path of one pass, in cycles.")
          .def_prop_ro("bottleneck", name_in(&Prediction::bottleneck), "The largest bound's name.")
          .def_prop_ro("mode", name_in(&Prediction::mode), "'loop', 'call' or 'unrolled'.")
          .def_ro("has_placeholder", &Prediction::has_placeholder,
                  "Some instruction's cost is only a guess."),
      {"cycles", "latency", "bottleneck", "mode"});
  show_attributes(
      nb::class_<Bound>(module, "Bound",
                        "The cycles per iteration if only one thing limited the block.")
          .def_prop_ro("kind", name_in(&Bound::kind), "Such as 'ports' or 'dependences'.")
          .def_ro("cycles", &Bound::cycles),
      {"kind", "cycles"});
  show_attributes(
      nb::class_<Loss>(module, "Loss", "Cycles on top of the largest bound, for one reason.")
          .def_ro("cause", &Loss::cause, "Such as 'a full scheduler'.")
          .def_ro("cycles", &Loss::cycles),
      {"cause", "cycles"});
  show_attributes(
      nb::class_<PortPressure>(module, "PortPressure", "The work that only these ports can do.")
          .def_ro("ports", &PortPressure::ports, "Such as 'p0/p1'.")
          .def_ro("cycles", &PortPressure::cycles, "For each of the ports."),
      {"ports", "cycles"});
  using Line = ExplainedInstruction;
  show_attributes(
      nb::class_<Line>(module, "ExplainedInstruction", "One instruction's cost.")
          .def_ro("offset", &Line::offset, "In bytes.")
          .def_ro("text", &Line::text, "In Intel's syntax.")
          .def_ro("form", &Line::form, "What the model calls it, such as 'imul r64, r64'.")
          .def_ro("micro_ops", &Line::micro_ops, "0 if it is fused with the jump after it.")
          .def_ro("latency", &Line::latency, "Includes its load's latency.")
          .def_ro("ports", &Line::ports,
                  "'p2/p3 + 2*p0/p1' is one of two ports, and twice one of two others.")
          .def_prop_ro("layer", name_in(&Line::layer), "'measured', 'inferred' or 'fitted'.")
          .def_ro("is_placeholder", &Line::is_placeholder, "Its cost is only a guess.")
          .def_ro("is_critical", &Line::is_critical, "It is on the critical chain.")
          .def_ro("remarks", &Line::remarks)
          .def_ro("waits_for", &Line::waits_for,
                  "The indices of the instructions whose results it reads."),
      {"text", "micro_ops", "latency", "ports", "layer"});
}

void bind_timeline(nb::module_& module) {
  show_attributes(
      nb::class_<TimelineRow>(
          module, "TimelineRow",
          "One instruction of one iteration. Cycles count from the first row's issue.")
          .def_ro("iteration", &TimelineRow::iteration)
          .def_ro("instruction", &TimelineRow::instruction, "An index in Explanation.instructions.")
          .def_ro("issued", &TimelineRow::issued)
          .def_ro("started", &TimelineRow::started)
          .def_ro("finished", &TimelineRow::finished)
          .def_ro("retired", &TimelineRow::retired)
          .def_ro("ports", &TimelineRow::ports, "The ports that it ran on.")
          .def_prop_ro("wait", name_in(&TimelineRow::wait),
                       "What it last waited for before it started.")
          .def_ro("producer", &TimelineRow::producer,
                  "Whose result that was, if it was an operand."),
      {"iteration", "instruction", "issued", "started", "finished", "retired", "ports", "wait"});
  show_attributes(
      nb::class_<Timeline>(module, "Timeline",
                           "Some iterations of a simulation in its steady state.")
          .def_ro("rows", &Timeline::rows)
          .def_ro("pace", &Timeline::pace, "In cycles per iteration.")
          .def_ro("note", &Timeline::note, "Empty, unless the model file predates the simulator."),
      {"pace", "note"});
}

std::string headline_of(const ExplainedBlock& block) {
  return fmt::format("{:.2f} cycles per iteration, bottleneck: {}, on {}", block.prediction.cycles,
                     to_string(block.prediction.bottleneck), report::model_title(block.model));
}

std::string text_of(const ExplainedBlock& block) {
  std::string text = headline_of(block) + '\n';
  for (const std::string& note : block.notes) text += fmt::format("  {}\n", note);
  return text + report::explanation_text(block) + report::timeline_text(block);
}

std::string html_of(const ExplainedBlock& block) {
  return report::html::Markup()
      .add("<p><b>{}</b></p>\n", headline_of(block))
      .notes(block.notes)
      .append(report::html::explanation_figures(block))
      .fragment();
}

}  // namespace

void bind_results(nb::module_& module) {
  bind_figures(module);
  bind_timeline(module);
  nb::class_<ExplainedBlock>(module, "Explanation", "Why a block takes the time that it does.")
      .def_ro("prediction", &Explanation::prediction)
      .def_prop_ro("cycles", [](const ExplainedBlock& block) { return block.prediction.cycles; })
      .def_prop_ro(
          "bottleneck",
          [](const ExplainedBlock& block) { return to_string(block.prediction.bottleneck); })
      .def_ro("bounds", &Explanation::bounds, "Every bound, in pipeline order.")
      .def_ro("contention", &Explanation::contention,
              "The prediction is the largest bound plus this.")
      .def_ro("losses", &Explanation::losses, "Breakdown of the contention, largest first.")
      .def_ro("next_bound", &Explanation::next_bound,
              "What would limit the block without its bottleneck.")
      .def_ro("advice", &Explanation::advice, "What to change, and how much that would gain.")
      .def_ro("port_pressures", &Explanation::port_pressures, "The busiest is first.")
      .def_ro("instructions", &Explanation::instructions)
      .def_ro("critical_chain", &Explanation::critical_chain, "Indices in instructions.")
      .def_ro("chain_is_carried", &Explanation::chain_is_carried,
              "The chain runs from one iteration to the next.")
      .def_ro("notes", &Explanation::notes, "Sentences about uncertain or assumed costs.")
      .def_ro("timeline", &Explanation::timeline, "None, unless one was asked for.")
      .def("__repr__", &text_of)
      .def("_repr_html_", &html_of);
}

}  // namespace cyclecast::python
