// The editor of include/cyclecast/editor.hpp, and its C API.
#include <cyclecast/editor.hpp>

#include "api/c_handles.h"
#include "cost/editor/block_editor.h"

namespace cyclecast {

struct Editor::State {
  State(Model shared, x86::Block block, Mode mode)
      : model(std::move(shared)),
        editor(cost::ModelAccess::costs(model), block,
               mode == Mode::automatic ? x86::mode_of(block) : mode) {}

  Model model;
  cost::BlockEditor editor;
};

Editor::Editor(Model model, std::span<const Instruction> block, Mode mode)
    : state_(std::make_unique<State>(std::move(model), x86::unwrap(block), mode)) {}
Editor::Editor(Editor&&) noexcept = default;
Editor& Editor::operator=(Editor&&) noexcept = default;
Editor::~Editor() = default;

Status Editor::replace(std::size_t index, const Instruction& instruction) {
  return state_->editor.splice(index, true, x86::unwrap({&instruction, 1}).data());
}

Status Editor::insert(std::size_t index, const Instruction& instruction) {
  return state_->editor.splice(index, false, x86::unwrap({&instruction, 1}).data());
}

Status Editor::erase(std::size_t index) { return state_->editor.splice(index, true, nullptr); }
Status Editor::swap(std::size_t first, std::size_t second) noexcept {
  return state_->editor.swap(first, second);
}
void Editor::undo() noexcept { state_->editor.undo(); }
Result<float> Editor::cost(float limit) noexcept { return state_->editor.cost(limit); }

std::span<const Instruction> Editor::block() const noexcept {
  const x86::Block block = state_->editor.block();
  return {reinterpret_cast<const Instruction*>(block.data()), block.size()};
}

}  // namespace cyclecast

struct cyclecast_editor {
  cyclecast::Editor editor;
};

namespace {

template <class Edit>
cyclecast_status status_of_edit(bool has_arguments, Edit edit) noexcept {
  try {
    return has_arguments ? static_cast<cyclecast_status>(edit()) : CYCLECAST_NULL_ARGUMENT;
  } catch (const std::bad_alloc&) {
    return CYCLECAST_BLOCK_TOO_LONG;
  }
}

}  // namespace

cyclecast_editor* cyclecast_editor_new(cyclecast_predictor* predictor,
                                       const cyclecast_instruction* block, size_t count,
                                       cyclecast_mode mode) {
  if (!predictor || (!block && count > 0)) return nullptr;
  try {
    return new cyclecast_editor{{predictor->predictor.model(), cyclecast::from_c(block, count),
                                 static_cast<cyclecast::Mode>(mode)}};
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void cyclecast_editor_free(cyclecast_editor* editor) { delete editor; }

cyclecast_status cyclecast_editor_replace(cyclecast_editor* editor, size_t index,
                                          const cyclecast_instruction* instruction) {
  return status_of_edit(editor && instruction, [&] {
    return editor->editor.replace(index, cyclecast::from_c(instruction, 1).front());
  });
}

cyclecast_status cyclecast_editor_insert(cyclecast_editor* editor, size_t index,
                                         const cyclecast_instruction* instruction) {
  return status_of_edit(editor && instruction, [&] {
    return editor->editor.insert(index, cyclecast::from_c(instruction, 1).front());
  });
}

cyclecast_status cyclecast_editor_erase(cyclecast_editor* editor, size_t index) {
  return status_of_edit(editor != nullptr, [&] { return editor->editor.erase(index); });
}

cyclecast_status cyclecast_editor_swap(cyclecast_editor* editor, size_t first, size_t second) {
  return status_of_edit(editor != nullptr, [&] { return editor->editor.swap(first, second); });
}

void cyclecast_editor_undo(cyclecast_editor* editor) {
  if (editor) editor->editor.undo();
}

cyclecast_cost cyclecast_editor_cost(cyclecast_editor* editor, float limit) {
  return editor ? cyclecast::cost_to_c(editor->editor.cost(limit))
                : cyclecast_cost{CYCLECAST_NULL_ARGUMENT};
}

const cyclecast_instruction* cyclecast_editor_block(const cyclecast_editor* editor, size_t* count) {
  const auto block = editor ? editor->editor.block() : std::span<const cyclecast::Instruction>();
  if (count) *count = block.size();
  return reinterpret_cast<const cyclecast_instruction*>(block.data());
}
