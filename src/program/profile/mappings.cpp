#include "program/profile/mappings.h"

namespace cyclecast::profile {

void Mappings::map(std::uint32_t process, std::uint64_t address, Mapping mapping) {
  std::shared_ptr<AddressSpace>& space = processes_[process];
  if (space.use_count() != 1)
    space = std::make_shared<AddressSpace>(space ? *space : AddressSpace());
  for (auto old = space->lower_bound(address);
       old != space->end() && old->first - address < mapping.size;)
    old = space->erase(old);
  space->emplace(address, std::move(mapping));
}

void Mappings::fork(std::uint32_t parent, std::uint32_t child) {
  if (processes_.contains(parent)) processes_[child] = processes_[parent];
}

bool Mappings::add_sample(std::uint32_t process, std::uint64_t address, double weight,
                          Profile& profile) const {
  const auto space = processes_.find(process);
  if (space == processes_.end()) return false;
  const auto after = space->second->upper_bound(address);
  if (after == space->second->begin()) return false;
  const auto& [start, mapping] = *std::prev(after);
  if (address - start >= mapping.size) return false;
  ObjectProfile& object = profile.objects[mapping.path];
  if (!mapping.build_id.empty()) object.build_id = mapping.build_id;
  object.weight += weight;
  object.by_file_offset[address - start + mapping.file_offset] += weight;
  return true;
}

}  // namespace cyclecast::profile
