// SPDX-License-Identifier: GPL-2.0-or-later
// The two containers that the recorder needs. Both are empty when zeroed, hold only trivial types,
// and keep their memory until they are released.
#pragma once

#include "valgrind.h"

namespace cyclecast::recorder {

template <class T>
class List {
 public:
  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }
  T& operator[](std::size_t index) const { return items_[index]; }
  T& back() const { return items_[size_ - 1]; }
  std::size_t size() const { return size_; }

  void add(const T& item) {
    if (size_ == capacity_) {
      capacity_ = 2 * capacity_ + 8;
      items_ = static_cast<T*>(
          VG_(realloc)("recorder", static_cast<void*>(items_), capacity_ * sizeof(T)));
    }
    items_[size_++] = item;
  }
  void remove(T* item) {
    std::copy(item + 1, end(), item);
    --size_;
  }
  void shorten_to(std::size_t size) { size_ = size; }
  void release() {
    VG_(free)(static_cast<void*>(items_));
    *this = {};
  }

 private:
  T* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// A hash table whose keys are not 0.
template <class T>
class Table {
 public:
  /// A new value is zeroed. The reference holds until the next call.
  T& operator[](std::uint64_t key) {
    if (2 * size_ >= capacity_) grow();
    Slot& slot = slot_of(key);
    size_ += slot.key == 0;
    slot.key = key;
    return slot.value;
  }
  /// Returns a zeroed value if there is none.
  T find(std::uint64_t key) const { return size_ == 0 ? T{} : slot_of(key).value; }
  void release() {
    VG_(free)(slots_);
    *this = {};
  }

 private:
  struct Slot {
    std::uint64_t key;
    T value;
  };

  Slot& slot_of(std::uint64_t key) const {
    std::size_t index = scatter(key) >> (__builtin_clzll(capacity_) + 1);
    while (slots_[index].key != key && slots_[index].key != 0)
      index = (index + 1) & (capacity_ - 1);
    return slots_[index];
  }

  [[gnu::noinline]] void grow() {
    Table old = *this;
    capacity_ = std::max<std::size_t>(2 * capacity_, 8);
    slots_ = allocate<Slot>(capacity_);
    for (std::size_t i = 0; i < old.capacity_; ++i)
      if (old.slots_[i].key != 0) slot_of(old.slots_[i].key) = old.slots_[i];
    old.release();
  }

  Slot* slots_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

constexpr std::uint64_t pair_key(std::uint64_t high, std::uint32_t low) { return high << 32 | low; }

}  // namespace cyclecast::recorder
