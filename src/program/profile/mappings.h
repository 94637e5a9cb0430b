// Which file each process has mapped where, so that an address can be traced to a byte of a file.
#pragma once

#include "program/profile/profile.h"

namespace cyclecast::profile {

class Mappings {
 public:
  struct Mapping {
    std::uint64_t size, file_offset;
    std::string path;
    std::string build_id;  ///< It is empty unless the record of the mapping has it.
  };

  /// A mapping replaces any that starts inside it.
  void map(std::uint32_t process, std::uint64_t address, Mapping mapping);
  void fork(std::uint32_t parent, std::uint32_t child);
  /// Adds the sample to its file's part of the profile. Returns false if no file is mapped there.
  bool add_sample(std::uint32_t process, std::uint64_t address, double weight,
                  Profile& profile) const;

 private:
  using AddressSpace = std::map<std::uint64_t, Mapping>;
  /// A child shares its parent's until either changes it.
  std::map<std::uint32_t, std::shared_ptr<AddressSpace>> processes_;
};

}  // namespace cyclecast::profile
