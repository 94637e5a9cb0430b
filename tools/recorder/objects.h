// SPDX-License-Identifier: GPL-2.0-or-later
// The files that code comes from, and where their functions start.
#pragma once

#include "containers.h"
#include "log_file.h"

namespace cyclecast::recorder {

struct Object {
  const char* path;
  std::uint64_t device;
  std::uint64_t inode;
  List<std::uint64_t> function_starts;  ///< Sorted offsets in the file.
  std::uint32_t generation;
  log::Id id;
};

struct Origin {
  Object* object;  ///< It is null for code that is in no file.
  std::uint64_t offset;
  Addr function;  ///< The start of the function around it, or 0 if that is not known.
};

Origin origin_of(Addr address);

/// Logs the object if it is not yet in the log. Null has the Id 0.
log::Id id_of(Object* object);

}  // namespace cyclecast::recorder
