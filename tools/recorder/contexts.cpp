// SPDX-License-Identifier: GPL-2.0-or-later
#include "contexts.h"

namespace cyclecast::recorder {
namespace {

constexpr std::size_t most_ordinary_contexts = 50'000;
constexpr std::size_t most_contexts = 150'000;

List<Region*> regions;
List<Context*> contexts;
Table<Descent> descents;

bool is_same(Scope one, Scope other) {
  if (!one.entry || !other.entry) return one.region == other.region;
  return one.entry->address == other.entry->address &&
         one.entry->origin.object == other.entry->origin.object;
}

std::uint64_t key_of(const Context* parent, Scope scope) {
  // Regions count down from the top, where no record of the log lies.
  return pair_key(parent ? parent->id : 0,
                  scope.region ? ~scope.region->number : id_of(*scope.entry));
}

const Context* add_context(const Context* parent, Scope scope, bool is_repeat) {
  const log::Context record{{}, parent ? parent->id : 0, scope.entry ? id_of(*scope.entry) : 0};
  const char* const name = scope.region ? scope.region->name : "";
  contexts.add(allocate<Context>());
  *contexts.back() = {parent, scope, append(record, name, VG_(strlen)(name)).id, is_repeat};
  return contexts.back();
}

Descent first_descent(const Context* parent, Scope scope, Priority priority) {
  const Context* same = parent;
  while (same && !is_same(same->scope, scope)) same = same->parent;
  if (!same) return {add_context(parent, scope, false), false};
  if (parent->is_repeat) return descend(parent->parent, scope, priority);
  return {same == parent ? parent : add_context(parent, scope, true), true};
}

}  // namespace

Region* region_named(Addr name) {
  constexpr Addr page_size = 4096;
  std::array<char, 256> text{};
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    if ((i == 0 || (name + i) % page_size == 0) && !is_readable(name + i, 1)) return nullptr;
    text[i] = *in_program<char>(name + i);
    if (text[i] == 0) break;
  }
  if (text[0] == 0) return nullptr;
  for (Region* region : regions)
    if (VG_(strcmp)(region->name, text.data()) == 0) return region;
  regions.add(new (allocate<Region>())
                  Region{VG_(strdup)("recorder", text.data()), std::uint32_t(regions.size())});
  return regions.back();
}

Descent descend(const Context* parent, Scope scope, Priority priority) {
  const std::uint64_t key = key_of(parent, scope);
  if (const Descent known = descents.find(key); known.context) return known;
  const std::size_t limit =
      priority == Priority::hot || scope.region ? most_contexts : most_ordinary_contexts;
  if (parent && contexts.size() >= limit) return {};
  const Descent descent = first_descent(parent, scope, priority);
  return descents[key] = descent;
}

void forget_contexts() {
  for (Context* context : contexts) {
    context->tallies.release();
    VG_(free)(context);
  }
  contexts.release();
  descents.release();
}

}  // namespace cyclecast::recorder
