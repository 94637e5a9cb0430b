// The tokens of a program's graph. Like those of Ben-Nun and others' inst2vec, they keep what an
// instruction does and leave out names and literals, so that programs share them.
#pragma once

#include <llvm/IR/Instruction.h>

#include <string>

namespace cyclecast::branches {

/// All structures have one token, and so have all arrays.
std::string type_token(const llvm::Type* type);

/// The opcode, a comparison's predicate, the result's type and the operands, as in
/// `icmp ult i1 (i64 %, i64 #)`. A local is `%`, a global `@`, and a number `#`.
std::string instruction_token(const llvm::Instruction& instruction);

}  // namespace cyclecast::branches
