// The file is JSON with one line for each function. A block is an array rather than an object,
// since a large program has hundreds of thousands.
#include "program/recording/recording.h"

#include "program/recording/context_json.h"
#include "program/recording/json_numbers.h"
#include "support/stored_file.h"

namespace cyclecast::recording {
namespace {

constexpr StoredFormat recording_format{"cyclecast-recording", 2};

void add_block(const flow::Block& block, const std::vector<flow::Edge>& leaving, ArrayWriter& out) {
  out.open();
  out.add(block.address, block.count);
  out.add_json('"' + to_hex(block.code) + '"');
  out.open();
  for (const flow::Edge& edge : leaving) out.add_array(edge.target, edge.count);
  out.close();
  out.open();
  for (const flow::Call& call : block.calls)
    out.add_array(call.instruction, *call.callee, call.count);
  out.close();
  out.open();
  for (const flow::PlacedInstruction& instruction : block.instructions)
    out.add(instruction.place.file, instruction.place.line);
  out.close();
  out.add(block.string_elements);
  out.close();
}

void append_function(const flow::Function& function, std::size_t object, std::string& text) {
  text += fmt::format(R"({{"symbol":{},"object":{},"blocks":)", json_text(function.symbol), object);
  ArrayWriter out(text);
  out.open();
  for (flow::BlockIndex block = 0; block < function.blocks.size(); ++block)
    add_block(function.blocks[block], function.graph.edges(block), out);
  out.close();
  text += '}';
}

/// Adds a last member to the text of a stored file, with a line for each item.
void append_list(std::string_view name, const auto& items, const auto& append, std::string& text) {
  constexpr std::string_view ending = "\n}\n";
  text.resize(text.size() - ending.size());
  text += fmt::format(",\n \"{}\": [", name);
  for (const auto& item : items) {
    text += &item == items.data() ? "\n  " : ",\n  ";
    append(item, text);
  }
  text += "\n ]";
  text += ending;
}

/// `code` must already have its source files, and the symbols of all its functions.
flow::Block read_block(const Json& json, const flow::Module& code) {
  const Json& lines = json.at(5);
  flow::Block block = flow::decode_block(whole_number(json.at(0)),
                                         from_hex(json.at(2).get_ref<const std::string&>()));
  if (block.instructions.empty() || block.instructions.back().end() != block.end())
    fail("the block at {:#x} is not whole instructions", block.address);
  block.count = whole_number(json.at(1));
  block.string_elements = whole_number(json.at(6));
  for (std::size_t i = 0; i < block.instructions.size(); ++i)
    block.instructions[i].place = {
        index_below(code.source_files.size(), lines.at(2 * i), "source file"),
        index_below(UINT32_MAX, lines.at(2 * i + 1), "line")};
  for (const Json& call : json.at(4)) {
    const std::uint32_t callee = index_below(code.functions.size(), call.at(1), "function");
    block.calls.push_back({index_below(block.instructions.size(), call.at(0), "instruction"),
                           code.functions[callee].symbol, callee, 1.0 * whole_number(call.at(2))});
  }
  return block;
}

void read_blocks(const Json& blocks, const flow::Module& code, flow::Function& function) {
  if (blocks.empty()) fail("{} has no blocks", function.symbol);
  function.graph = flow::Graph(blocks.size());
  for (flow::BlockIndex from = 0; from < blocks.size(); ++from) {
    function.blocks.push_back(read_block(blocks.at(from), code));
    for (const Json& edge : blocks.at(from).at(3))
      function.graph.add_edge(from, index_below(blocks.size(), edge.at(0), "block"),
                              whole_number(edge.at(1)));
  }
}

/// No instruction calls a thread's first function or a signal handler, so the runs of the first
/// block count too, unless a loop leads back to it.
void count_calls(std::vector<flow::Function>& functions) {
  for (const flow::Function& function : functions)
    for (const flow::Block& block : function.blocks)
      for (const flow::Call& call : block.calls) functions[*call.callee].calls += call.count;
  for (flow::Function& function : functions) {
    double entries = function.blocks[0].count;
    for (const flow::EdgeIndex& edge : function.graph.incoming(0))
      entries -= function.graph.count(edge);
    function.entry_count = function.calls = std::max({function.calls, entries, 1.0});
  }
}

/// Calls `read` on the member, and keeps the JSON library's own words from the user.
void read_member(const Json& file, const char* name, const auto& read) {
  if (!file.contains(name)) fail("it has no `{}`", name);
  try {
    read(file[name]);
  } catch (const Json::exception&) {
    fail("a part of its `{}` is missing or of the wrong type", name);
  }
}

template <class Value>
Value member(const Json& file, const char* name) {
  Value value{};
  read_member(file, name, [&](const Json& json) { json.get_to(value); });
  return value;
}

void read_functions(const Json& functions, std::span<const std::string> objects,
                    flow::Module& code) {
  if (functions.empty()) fail("it holds no code");
  for (const Json& json : functions) {
    flow::Function& function = code.functions.emplace_back();
    function.symbol = json.at("symbol");
    function.count_source = flow::CountSource::recording;
    function.object = objects[index_below(objects.size(), json.at("object"), "object")];
  }
  for (std::size_t i = 0; i < functions.size(); ++i)
    read_blocks(functions.at(i).at("blocks"), code, code.functions[i]);
  count_calls(code.functions);
}

void read_version_2(const Json& file, Recording& recording) {
  recording.exit_status = member<int>(file, "exit_status");
  recording.gaps = member<std::vector<std::string>>(file, "gaps");
  if (!std::ranges::equal(member<std::vector<std::string>>(file, "events"), event_names))
    fail("its `events` are not those of its version");
  read_member(file, "contexts",
              [&](const Json& json) { recording.contexts = read_contexts(json, recording.code); });
  read_member(file, "hidden_code", [&](const Json& list) {
    for (const Json& json : list) {
      HiddenCode& code = recording.hidden_code.emplace_back();
      code.object = json.at(0);
      code.symbol = json.at(1);
      code.extension = json.at(2);
      code.digest = whole_number(json.at(3));
    }
  });
}

Recording read_members(const Json& file) {
  using Texts = std::vector<std::string>;
  // GCC 12 frees a member twice if an initializer of this aggregate throws.
  Recording recording;
  recording.command = member<Texts>(file, "command");
  recording.unread_instructions = member<std::uint64_t>(file, "unread_instructions");
  flow::Module& code = recording.code;
  code.source_files = member<Texts>(file, "source_files");
  if (code.source_files.empty()) fail("its list of source files is empty");
  const Texts objects = member<Texts>(file, "objects");
  read_member(file, "functions", [&](const Json& json) { read_functions(json, objects, code); });
  if (file["version"] >= 2) read_version_2(file, recording);
  if (!recording.has_events())
    code.notes.emplace_back(
        "A recording of version 1 has no cache misses, mispredictions, system calls or callers, so "
        "every load is taken to hit L1, and mispredictions are guessed. Record the run again.");
  if (recording.unread_instructions > 0)
    code.notes.push_back(
        fmt::format("{} executed instructions could not be read, and are left out.",
                    recording.unread_instructions));
  return recording;
}

}  // namespace

bool is_recording(std::string_view contents) {
  // A tool that sorts the members can move the format away from the start.
  const std::size_t start = contents.find_first_not_of("\xef\xbb\xbf \t\r\n");
  return start != std::string_view::npos && contents[start] == '{' &&
         contents.find(recording_format.name) != std::string_view::npos;
}

Recording read_recording(std::string_view contents, const std::string& path) {
  Recording recording = read_stored(recording_format, contents, path, read_members);
  recording.code.name = path;
  return recording;
}

std::string recording_text(const Recording& recording) {
  std::vector<std::string> objects;
  std::map<std::string_view, std::size_t> object_positions;
  for (const flow::Function& function : recording.code.functions)
    if (object_positions.try_emplace(function.object, objects.size()).second)
      objects.push_back(function.object);
  Json hidden = Json::array();
  for (const HiddenCode& code : recording.hidden_code)
    hidden.push_back(Json::array({code.object, code.symbol, code.extension, code.digest}));
  const Json body = {{"command", recording.command},
                     {"exit_status", recording.exit_status},
                     {"gaps", recording.gaps},
                     {"objects", objects},
                     {"source_files", recording.code.source_files},
                     {"unread_instructions", recording.unread_instructions},
                     {"events", event_names},
                     {"hidden_code", std::move(hidden)}};
  std::string text = stored_text(recording_format, body);
  const auto append_with_object = [&](const flow::Function& function, std::string& to) {
    append_function(function, object_positions[function.object], to);
  };
  append_list("functions", recording.code.functions, append_with_object, text);
  append_list("contexts", recording.contexts, append_context, text);
  return text;
}

std::vector<std::map<flow::BlockIndex, Events>> events_by_block(std::span<const Context> contexts,
                                                                std::size_t functions) {
  std::vector<std::map<flow::BlockIndex, Events>> sums(functions);
  for (const Context& context : contexts)
    for (const auto& [block, events] : context.events) sums[context.function][block] += events;
  return sums;
}

}  // namespace cyclecast::recording
