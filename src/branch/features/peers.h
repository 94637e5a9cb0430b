// A branch's peers are the others in its module that put the same question to the same variable,
// field or function. If they treat one answer as a failure, that answer is rare here too.
#pragma once

#include "branch/features/module_facts.h"
#include "branch/features/test.h"

namespace cyclecast::branch {

/// How many of the peers have each kind of code on one side.
struct PeerSide {
  int fails = 0;
  int prints = 0;
  int leaves = 0;  ///< It is a short block that jumps away or returns.
  int works = 0;   ///< It has code of its own, while the other side has none.
};

struct PeerSummary {
  int count = 0;
  std::array<PeerSide, 2> sides;  ///< For the answers true and false.
};

class Peers {
 public:
  Peers(const llvm::Module& module, const ModuleFacts& facts);

  /// Includes the branch that makes the test.
  PeerSummary of(const Test& test) const;

 private:
  using Question = std::tuple<const void*, std::int64_t, std::int64_t, unsigned>;
  /// With whether the test is the question's negation.
  std::pair<Question, bool> question_of(const Test& test) const;

  const ModuleFacts& facts_;
  llvm::DenseMap<Question, PeerSummary> summaries_;
};

}  // namespace cyclecast::branch
