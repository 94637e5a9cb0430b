#include "x86/forms.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include "support/embedded_file.h"
#include "support/fields.h"
#include "x86/form_name.h"

namespace cyclecast {
std::span<const EmbeddedFile> form_catalogue();
}

namespace cyclecast::x86 {
namespace {

std::vector<Form> read_catalogue() {
  std::string_view text = form_catalogue().front().contents;
  constexpr std::size_t shortest_average_row = 40;
  std::vector<Form> all;
  all.reserve(text.size() / shortest_average_row);
  while (text.starts_with('#')) take_field(text, '\n');
  while (!text.empty()) {
    Form form{take_field(text, '\t'), take_field(text, '\t'), take_field(text, '\t')};
    const std::string_view like = take_field(text, '\n');
    std::from_chars(like.begin(), like.end(), form.like);
    all.push_back(form);
  }
  return all;
}

}  // namespace

std::span<const Form> forms() {
  static const std::vector<Form> all = read_catalogue();
  return all;
}

std::optional<FormId> find_form(std::string_view name) noexcept {
  const std::span<const Form> all = forms();
  const auto found = std::ranges::lower_bound(all, name, {}, &Form::name);
  if (found == all.end() || found->name != name) return std::nullopt;
  return found - all.begin();
}

std::optional<FormId> form_of(const Decoded& decoded) noexcept {
  return find_form(FormName(decoded).text());
}

}  // namespace cyclecast::x86
