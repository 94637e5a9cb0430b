// SPDX-License-Identifier: GPL-2.0-or-later
// The added code stores the address of each access, and makes one call at the end of each piece.
// A block is mostly one piece. It has more if it can be left halfway, or if it holds a marker.
#include "instrument.h"

#include "dataflow.h"
#include "encodings.h"
#include "execution.h"

namespace cyclecast::recorder {
namespace {

constexpr int rax = 0, rsp = 4;

class Instrumenter {
 public:
  explicit Instrumenter(const IRSB& block)
      : block_(block), out_(deepCopyIRSBExceptStmts(&block)), dataflow_(block) {}

  IRSB* run() {
    for (const IRStmt* statement : std::span(block_.stmts, block_.stmts_used)) {
      if (statement->tag == Ist_Exit) before_exit(*statement);
      addStmtToIRSB(out_, const_cast<IRStmt*>(statement));
      follow(*statement);
    }
    end_piece(final_exit(), dataflow_.sources_of(block_.next));
    if (block_.jumpkind == Ijk_NoDecode) call("met_undecodable", met_undecodable, block_.next);
    accesses_.release();
    return out_;
  }

 private:
  IRExpr* assign(IRExpr* value) {
    const IRTemp temporary = newIRTemp(out_->tyenv, Ity_I64);
    addStmtToIRSB(out_, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
  }

  IRExpr* read_register(int index) {
    return assign(IRExpr_Get(offsetof(VexGuestAMD64State, guest_RAX) + 8 * index, Ity_I64));
  }

  void call(const char* name, auto* function, IRExpr* first, IRExpr* second = nullptr) {
    IRExpr** const arguments = second ? mkIRExprVec_2(first, second) : mkIRExprVec_1(first);
    addStmtToIRSB(out_, IRStmt_Dirty(unsafeIRDirty_0_N(0, name, reinterpret_cast<void*>(function),
                                                       arguments)));
  }

  int size_of(const IRExpr* value) const { return sizeofIRType(typeOfIRExpr(block_.tyenv, value)); }

  void add_access(Access access, IRExpr* address, IRExpr* guard = nullptr) {
    if (accesses_.size() == most_accesses) return;
    if (guard) address = assign(IRExpr_ITE(guard, address, mkIRExpr_HWord(0)));
    IRExpr* const slot = mkIRExpr_HWord(HWord(&accessed_addresses[accesses_.size()]));
    addStmtToIRSB(out_, IRStmt_Store(Iend_LE, slot, address));
    access.offset = piece_.last_offset;
    accesses_.add(access);
  }

  void add_load(IRTemp result, IRExpr* address, int size, IRExpr* guard = nullptr) {
    add_access({.kind = Access::Kind::load,
                .result = std::uint8_t(dataflow_.define_by_load(result)),
                .size = std::uint16_t(size),
                .address_sources = dataflow_.sources_of(address)},
               address, guard);
  }

  void add_store(IRExpr* address, int size, const IRExpr* value, IRExpr* guard = nullptr) {
    add_access({.kind = Access::Kind::store,
                .size = std::uint16_t(size),
                .address_sources = dataflow_.sources_of(address),
                .value_sources = dataflow_.sources_of(value)},
               address, guard);
  }

  void add_prefetch(const MemoryOperand& operand) {
    IRExpr* address = mkIRExpr_HWord(operand.displacement);
    Sources sources = 0;
    for (const auto& [index, shift] :
         {std::pair(operand.base, UChar{0}), std::pair(operand.index, operand.shift)}) {
      if (index < 0) continue;
      IRExpr* const term =
          assign(IRExpr_Binop(Iop_Shl64, read_register(index), IRExpr_Const(IRConst_U8(shift))));
      address = assign(IRExpr_Binop(Iop_Add64, address, term));
      sources |= dataflow_.sources_of_register(index);
    }
    add_access({.kind = Access::Kind::prefetch, .size = 1, .address_sources = sources}, address);
  }

  void start_instruction(Addr address, UInt length) {
    if (length == 0) return;  // Valgrind could not decode it.
    if (piece_.instructions++ == 0) {
      piece_.address = address;
      stack_pointer_ = read_register(rsp);
    }
    piece_.last_offset = address - piece_.address;
    piece_.end = address + length;
    const InstructionBytes bytes(in_program<UChar>(address), length);
    is_in_string_ = is_repeated_string(bytes);
    is_in_atomic_ = false;
    if (const auto operand = prefetched_operand(bytes)) add_prefetch(*operand);
    if (const Marker marker = marker_in(bytes); marker != Marker::none) {
      end_piece(Exit::onward, 0);
      call("ran_marker", ran_marker, mkIRExpr_HWord(marker == Marker::begin), read_register(rax));
    }
  }

  void follow_helper(const IRDirty& helper) {
    has_effects_ = true;
    if (helper.mFx == Ifx_Read) add_load(helper.tmp, helper.mAddr, helper.mSize, helper.guard);
    if (helper.mFx == Ifx_Write || helper.mFx == Ifx_Modify)
      add_store(helper.mAddr, helper.mSize, nullptr, helper.guard);
  }

  void follow(const IRStmt& statement) {
    const auto& of = statement.Ist;
    switch (statement.tag) {
      case Ist_IMark: return start_instruction(of.IMark.addr, of.IMark.len);
      case Ist_WrTmp:
        if (const IRExpr* value = of.WrTmp.data; value->tag == Iex_Load)
          return add_load(of.WrTmp.tmp, value->Iex.Load.addr, sizeofIRType(value->Iex.Load.ty));
        return dataflow_.define(of.WrTmp.tmp, dataflow_.sources_of(of.WrTmp.data));
      case Ist_Put:
        return dataflow_.put(of.Put.offset, size_of(of.Put.data),
                             dataflow_.sources_of(of.Put.data));
      case Ist_Store: return add_store(of.Store.addr, size_of(of.Store.data), of.Store.data);
      case Ist_LoadG: {
        const IRLoadG& load = *of.LoadG.details;
        return add_load(load.dst, load.addr, size_of(load.alt), load.guard);
      }
      case Ist_StoreG: {
        const IRStoreG& store = *of.StoreG.details;
        return add_store(store.addr, size_of(store.data), store.data, store.guard);
      }
      case Ist_CAS: {
        const IRCAS& swap = *of.CAS.details;
        is_in_atomic_ = true;
        add_load(swap.oldLo, swap.addr, size_of(swap.dataLo));
        return add_store(swap.addr, size_of(swap.dataLo), swap.dataLo);
      }
      case Ist_Dirty: return follow_helper(*of.Dirty.details);
      default: return;
    }
  }

  void before_exit(const IRStmt& exit) {
    // The other exits raise signals, or retry an atomic instruction.
    if (exit.Ist.Exit.jk != Ijk_Boring || is_in_atomic_) return;
    end_piece(is_in_string_ ? Exit::onward : Exit::branch,
              dataflow_.sources_of(exit.Ist.Exit.guard));
  }

  Exit final_exit() const {
    const bool is_direct = block_.next->tag == Iex_Const;
    switch (block_.jumpkind) {
      case Ijk_Call: return is_direct ? Exit::call : Exit::indirect_call;
      case Ijk_Ret: return Exit::ret;
      case Ijk_Yield: return Exit::pause;
      default: return is_direct ? Exit::onward : Exit::indirect_jump;
    }
  }

  bool only_polls() const {
    const auto reads_fixed_address = [this](const Access& access) {
      return access.kind == Access::Kind::load && !dataflow_.has_changed(access.address_sources);
    };
    return accesses_.size() > 0 && !has_effects_ && !dataflow_.carries_a_value() &&
           std::all_of(accesses_.begin(), accesses_.end(), reads_fixed_address);
  }

  template <class T>
  static T* copy_of(const T* items, std::size_t count) {
    return std::copy_n(items, count, allocate<T>(count)) - count;
  }

  void end_piece(Exit exit, Sources exit_sources) {
    // What follows the test at the start of a string instruction handles one element.
    const bool is_element = piece_.instructions == 0;
    if (is_element && !std::exchange(is_in_string_, false)) return;
    static std::uint32_t pieces;
    piece_.exit = exit;
    piece_.exit_sources = exit_sources;
    piece_.accesses = {copy_of(accesses_.begin(), accesses_.size()), accesses_.size()};
    piece_.writes = dataflow_.writes();
    if (!is_element) {
      piece_.origin = origin_of(piece_.address);
      piece_.bytes = copy_of(in_program<UChar>(piece_.address), piece_.end - piece_.address);
      piece_.is_string = is_in_string_ && piece_.instructions == 1;
      piece_.is_polling = only_polls() && !dataflow_.has_changed(exit_sources);
      piece_.serial = ++pieces;
      piece_.guess.target = piece_.end;
    }
    IRExpr* const kept = mkIRExpr_HWord(HWord(copy_of(&piece_, 1)));
    if (is_element)
      call("ran_string_element", ran_string_element, kept);
    else
      call("ran_piece", ran_piece, kept, stack_pointer_);
    piece_ = {};
    accesses_.shorten_to(0);
    dataflow_.restart();
  }

  const IRSB& block_;
  IRSB* out_;
  Dataflow dataflow_;
  Piece piece_{};
  List<Access> accesses_;
  IRExpr* stack_pointer_ = nullptr;
  bool has_effects_ = false;
  bool is_in_string_ = false;
  bool is_in_atomic_ = false;
};

}  // namespace

IRSB* instrument(const IRSB& block) { return Instrumenter(block).run(); }

}  // namespace cyclecast::recorder
