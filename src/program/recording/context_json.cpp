#include "program/recording/context_json.h"

#include "program/recording/json_numbers.h"
#include "support/stored_file.h"

namespace cyclecast::recording {
namespace {

Context read_context(const Json& json, std::size_t position, const flow::Module& code) {
  Context context;
  if (!json.at(0).is_null()) context.parent = index_below(position, json[0], "earlier context");
  context.function = index_below(code.functions.size(), json.at(1), "function");
  context.region = json.at(2);
  context.calls = whole_number(json.at(3));
  context.nested_calls = whole_number(json.at(4));
  context.is_merged = json.at(5);
  const std::size_t block_count = code.functions[context.function].blocks.size();
  const Json &blocks = json.at(6), &events = json.at(7);
  for (std::size_t i = 0; i < blocks.size(); i += 2)
    context.blocks.push_back(
        {index_below(block_count, blocks.at(i), "block"), whole_number(blocks.at(i + 1))});
  for (std::size_t i = 0; i < events.size(); i += 3) {
    const flow::BlockIndex block = index_below(block_count, events.at(i), "block");
    if (context.events.empty() || context.events.back().block != block)
      context.events.push_back({block});
    const auto event = Event(index_below(event_names.size(), events.at(i + 1), "event"));
    context.events.back().events[event] = whole_number(events.at(i + 2));
  }
  return context;
}

}  // namespace

void append_context(const Context& context, std::string& text) {
  ArrayWriter out(text);
  out.open();
  out.add_json(context.parent ? std::to_string(*context.parent) : "null");
  out.add(context.function);
  out.add_json(context.region.empty() ? R"("")" : json_text(context.region));
  out.add(context.calls, context.nested_calls);
  out.add_json(context.is_merged ? "true" : "false");
  out.open();
  for (const auto& [block, count] : context.blocks) out.add(block, count);
  out.close();
  out.open();
  for (const auto& [block, events] : context.events)
    for (std::size_t event = 0; event < event_names.size(); ++event)
      if (events.counts[event] != 0) out.add(block, event, events.counts[event]);
  out.close();
  out.close();
}

std::vector<Context> read_contexts(const Json& list, const flow::Module& code) {
  std::vector<Context> contexts;
  for (const Json& json : list) contexts.push_back(read_context(json, contexts.size(), code));
  return contexts;
}

}  // namespace cyclecast::recording
