// SPDX-License-Identifier: GPL-2.0-or-later
// Follows, through valgrind's IR of one piece, which registers and loads each value comes from.
#pragma once

#include "piece.h"

namespace cyclecast::recorder {

class Dataflow {
 public:
  explicit Dataflow(const IRSB& block);
  Dataflow(const Dataflow&) = delete;
  Dataflow& operator=(const Dataflow&) = delete;
  ~Dataflow() { VG_(free)(temporaries_); }

  /// Starts a new piece. Values from the last one count as having arrived.
  void restart();

  /// The expression may be null. It must not be a load.
  Sources sources_of(const IRExpr* expression) const;
  Sources sources_of_register(int index) const { return registers_[index]; }

  void define(IRTemp temporary, Sources sources) { temporaries_[temporary] = sources; }
  /// Returns the bit that stands for the loaded value.
  int define_by_load(IRTemp temporary);
  /// Follows a write of `size` bytes at this offset in valgrind's state of the CPU.
  void put(int offset, int size, Sources sources);

  /// The registers that have changed. The caller owns the result.
  std::span<RegisterWrite> writes() const;
  /// Whether the piece writes any of these registers.
  bool has_changed(Sources sources) const { return (sources & written_) != 0; }
  /// Whether some register's new value depends on a register that has changed.
  bool carries_a_value() const;

 private:
  std::size_t temporary_count_;
  Sources* temporaries_;
  std::array<Sources, register_count> registers_;
  Sources written_ = 0;
  int loads_ = 0;
};

}  // namespace cyclecast::recorder
