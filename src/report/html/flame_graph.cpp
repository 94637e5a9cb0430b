#include "report/html/flame_graph.h"

#include "report/phrases.h"
#include "report/words.h"

namespace cyclecast::report::html {
namespace {

/// A narrower box would be about two pixels wide.
constexpr double least_box_percent = 0.2;
constexpr std::size_t most_levels = 60;
constexpr int level_height = 19;

class FlameGraph {
 public:
  FlameGraph(const estimate::Estimate& estimate, const Anchors& anchors)
      : estimate_(estimate), anchors_(anchors), callees_(estimate.contexts.size()) {
    Contexts roots;
    for (const estimate::Context& context : estimate.contexts) {
      (context.parent ? callees_[*context.parent] : roots).push_back(&context);
      if (!context.parent) cycles_ += context.whole.with_kernel();
    }
    add_boxes(roots, 0, 0);
  }

  Markup markup() const {
    Markup graph;
    graph.add(
        "<h3>Callers and callees, with the kernel</h3>\n<div class=flames style='height:{}px'>\n",
        levels_ * level_height);
    graph.append(boxes_).add("</div>\n<p class=quiet>A box's colour says what takes most of it:");
    for (const Part& part : cycle_parts) graph.add(" <span class='key {0}'>{0}</span>", part.name);
    return graph.add(
        ". Point at a box for its figures.{}</p>\n",
        is_cut_ ? fmt::format(" Only the first {} levels are shown.", most_levels) : "");
  }

 private:
  using Contexts = std::vector<const estimate::Context*>;

  void add_boxes(Contexts siblings, double left, std::size_t level) {
    const auto cycles_of = [](const estimate::Context* one) { return one->whole.with_kernel(); };
    std::ranges::stable_sort(siblings, std::greater(), cycles_of);
    for (const estimate::Context* context : siblings) {
      const double width = percent_of(cycles_of(context), cycles_);
      if (width < least_box_percent) return;
      is_cut_ |= level == most_levels;
      if (level == most_levels) return;
      add_box(*context, left, width, level);
      add_boxes(callees_[context - estimate_.contexts.data()], left, level + 1);
      left += width;
    }
  }

  void add_box(const estimate::Context& context, double left, double width, std::size_t level) {
    constexpr std::size_t longest_name = 200;
    levels_ = std::max(levels_, level + 1);
    const std::string name =
        (context.is_region ? "region " : "") + shortened(context.name, longest_name);
    boxes_.add("<a class={} style='left:{:.2f}%;width:{:.2f}%;top:{}px' ",
               largest_part(context.whole.parts).name, left, width, level * level_height);
    if (const std::string id = anchors_.id_of({&estimate_.functions[context.function]});
        !id.empty())
      boxes_.add("href=#{} ", id);
    boxes_.add("title='{0}\n{1} of the run: {2} cycles; {3}: {4}\n{5}'>{0}</a>\n", name,
               percent_text(width), grouped(context.whole.with_kernel()),
               context.is_region ? "entries" : "calls", grouped(context.calls),
               split_text(context.whole.parts));
  }

  const estimate::Estimate& estimate_;
  const Anchors& anchors_;
  std::vector<Contexts> callees_;
  double cycles_ = 0;
  std::size_t levels_ = 0;
  bool is_cut_ = false;
  Markup boxes_;
};

}  // namespace

Markup flame_graph(const estimate::Estimate& estimate, const Anchors& anchors) {
  return estimate.has_events() ? FlameGraph(estimate, anchors).markup() : Markup();
}

}  // namespace cyclecast::report::html
