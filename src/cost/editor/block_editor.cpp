// A search undoes most of its edits. So the editor has two drafts: the kept one, and a copy that
// the last edit has patched. Undoing drops the copy, and a new edit makes the copy the kept one.
//
// A patched draft knows its sums at once, which may already put it above the caller's limit. If
// not, its chains of dependences are followed again. In mode `call` no chain comes round from the
// end, so that starts from the last checkpoint before the edit.
#include "cost/editor/block_editor.h"

#include "cost/bounds/fast_model.h"

namespace cyclecast::cost {
namespace {

constexpr std::size_t checkpoint_spacing = 16;

/// A lower limit on the cost, from the sums alone.
float least_cycles(const Renamed& renamed, const CpuModel& cpu) noexcept {
  return std::max(rename_bound(renamed, cpu.parameters), summed_port_bound(renamed, cpu));
}

}  // namespace

BlockEditor::BlockEditor(const CostModel& model, x86::Block block, Mode mode)
    : model_(model),
      cpu_(model.hardware()),
      mode_(mode),
      workspace_(model.new_workspace()),
      block_(block.begin(), block.end()) {
  changes_.reserve(2);
  if (!cpu_) return;
  missing_ = std::ranges::count_if(block, [&](const x86::Instruction& one) { return lacks(one); });
  kept_.draft = std::make_unique<Draft>(*cpu_);
  trial_.draft = std::make_unique<Draft>(*cpu_);
  checkpoints_.resize(block.size() / checkpoint_spacing + 1,
                      {.bypasses = Bypasses(cpu_->parameters)});
}

bool BlockEditor::lacks(const x86::Instruction& instruction) const noexcept {
  return cpu_ && cpu_->row_of(instruction.form) == CpuModel::no_row;
}

Status BlockEditor::splice(std::size_t index, bool removes, const x86::Instruction* added) {
  keep_last_edit();
  if (index > block_.size() || (removes && index == block_.size())) return Status::no_such_index;
  if (!removes && block_.size() >= max_block_instructions) return Status::block_too_long;
  if (!added) {
    apply(index, removes, nullptr);
    return Status::ok;
  }
  if (lacks(*added)) return Status::missing_on_cpu;
  // It may be one of the block's own, which are about to move.
  const x86::Instruction copy = *added;
  if (cpu_ && checkpoints_.size() * checkpoint_spacing <= block_.size() + 1)
    checkpoints_.push_back(checkpoints_.front());
  apply(index, removes, &copy);
  return Status::ok;
}

Status BlockEditor::swap(std::size_t first, std::size_t second) noexcept {
  keep_last_edit();
  if (std::max(first, second) >= block_.size()) return Status::no_such_index;
  const x86::Instruction one = block_[first], other = block_[second];
  apply(first, true, &other);
  apply(second, true, &one);
  return Status::ok;
}

void BlockEditor::change_block(std::size_t index, bool removes, const x86::Instruction* added) {
  const bool was_missing = removes && lacks(block_[index]);
  if (removes && added)
    block_[index] = *added;
  else if (added)
    block_.insert(block_.begin() + index, *added);
  else
    block_.erase(block_.begin() + index);
  missing_ = missing_ + (added && lacks(*added)) - was_missing;
}

void BlockEditor::apply(std::size_t index, bool removes, const x86::Instruction* added) {
  if (changes_.empty()) {
    if (has_draft() && kept_.state == State::unknown) {
      kept_.draft->analyse(block_, mode_);
      kept_.state = State::concluded;
    }
    const bool can_patch = kept_.state != State::unknown && kept_.draft->prepare(block_);
    if (can_patch) {
      Range differing = trial_.draft->take_patched();
      differing.add(kept_.draft->take_patched());
      trial_.draft->copy(*kept_.draft, differing);
    }
    trial_.state = can_patch ? State::patched : State::unknown;
  }
  const Change change = {index, removes ? std::optional(block_[index]) : std::nullopt,
                         added != nullptr};
  change_block(index, removes, added);
  changes_.push_back(change);
  if (trial_.state == State::patched &&
      !trial_.draft->patch(block_, {index, removes ? &*change.removed : nullptr, added}))
    trial_.state = State::unknown;
  is_patch_ = trial_.state == State::patched;
}

void BlockEditor::keep_last_edit() noexcept {
  if (changes_.empty()) return;
  valid_checkpoints_ =
      is_patch_ ? std::min(valid_checkpoints_, last_unchanged_checkpoint() + 1) : 1;
  std::swap(kept_, trial_);
  changes_.clear();
}

void BlockEditor::undo() noexcept {
  for (; !changes_.empty(); changes_.pop_back()) {
    const Change& change = changes_.back();
    change_block(change.index, change.has_added, change.removed ? &*change.removed : nullptr);
  }
}

std::size_t BlockEditor::last_unchanged_checkpoint() const noexcept {
  if (changes_.empty()) return 0;
  // The instruction before an edit may fuse differently.
  return (std::min(changes_.front().index, changes_.back().index) - 1) / checkpoint_spacing;
}

[[gnu::flatten]] float BlockEditor::critical_path(const Renamed& renamed) noexcept {
  const auto advance = [&](Checkpoint& point, std::size_t first, std::size_t end) {
    point.last = std::max(point.last,
                          follow_critical_path(renamed, first, end, point.ready, point.bypasses));
  };
  const std::size_t start = last_unchanged_checkpoint();
  for (std::size_t& next = valid_checkpoints_; next <= start; ++next)
    advance(checkpoints_[next] = checkpoints_[next - 1], (next - 1) * checkpoint_spacing,
            next * checkpoint_spacing);
  Checkpoint point = checkpoints_[start];
  advance(point, start * checkpoint_spacing, renamed.steps.size());
  return point.last;
}

Result<float> BlockEditor::cost(float limit) noexcept {
  if (block_.empty()) return Error{Status::empty_block};
  if (block_.size() > max_block_instructions) return Error{Status::block_too_long};
  if (!has_draft()) return model_.search_cost({block_, mode_}, *workspace_);
  auto& [draft, state] = changes_.empty() ? kept_ : trial_;
  Analysis& analysis = draft->analysis();
  if (state == State::unknown) draft->analyse(block_, mode_);
  if (state == State::patched) {
    Renamed& renamed = analysis.renamed;
    renamed.block = block_;
    if (const float least = least_cycles(renamed, *cpu_); least > limit) return least;
    draft->relink();
    analysis.chains = mode_ == Mode::call
                          ? Chains{critical_path(renamed), 0}
                          : find_chains(renamed, analysis.memory, cpu_->parameters, draft->graph());
    conclude(*cpu_, analysis);
  }
  state = State::concluded;
  return search_cost_of(analysis);
}

}  // namespace cyclecast::cost
