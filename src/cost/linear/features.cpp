#include "cost/linear/features.h"

#include "x86/forms.h"

namespace cyclecast::cost::linear {

Vocabulary::Vocabulary() : numbers_(x86::forms().size(), unseen) {}

void Vocabulary::add(x86::FormId form) {
  if (numbers_[form] != unseen) return;
  numbers_[form] = static_cast<std::uint16_t>(forms_.size());
  forms_.push_back(form);
}

std::size_t Features::size() const noexcept {
  const std::size_t forms = vocabulary.size();
  switch (extra) {
    case Extra::none: return forms;
    case Extra::pairs: return forms + forms * forms;
    case Extra::path_counts: return 2 * forms;
    default: return forms + 1;
  }
}

}  // namespace cyclecast::cost::linear
