#include "branch/calls/features.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <cmath>

#include "branch/calls/frequencies.h"
#include "branch/features/groups.h"

namespace cyclecast::branch {
namespace {

using namespace llvm;

/// Two steps for each doubling, with 1 in the middle of the range.
void add_frequency(Row& row, const char* name, double frequency) {
  row.add(name, std::clamp(128.5 + 2 * std::log2(frequency), 96.0, 192.0));
}

void add_traits(const Contents& contents, Row& row) {
  row.add("allocates_stack", contents.has(allocates_stack));
  row.add("allocates", contents.has(allocates));
  row.add("releases", contents.has(releases));
  row.add("copies", contents.has(copies));
  row.add("prints", contents.has(prints) || contents.has(uses_error_stream));
  row.add("passes_text", contents.has(passes_text) + contents.has(passes_error_text));
  row.add("calls_variadic", contents.has(calls_variadic));
  row.add("calls_indirectly", contents.has(calls_indirectly));
  row.add("never_returns", contents.has(never_returns));
  row.add("stores_global", contents.has(stores_global));
  row.add("increments", contents.has(increments));
  row.add("computes_floats", contents.has(computes_floats));
  row.add("computes_bits", contents.has(computes_bits));
  row.add("indexes", contents.has(indexes));
}

/// A function's features are the same at each of its calls, so they are computed once.
class CallDescriber {
 public:
  CallDescriber(Module& module, std::vector<std::string>* names)
      : facts_(module), frequencies_(module), row_{.names = names} {
    for (const Function& function : module) {
      definitions_ += !function.isDeclaration();
      contents_ += facts_.callable(&function).contents;
      for (const Instruction& instruction : instructions(function))
        if (const Function* callee = defined_callee(instruction)) ++repeats_[{&function, callee}];
    }
  }

  std::span<const std::uint8_t> describe(const CallBase& call) {
    row_.values.clear();
    add_call(call);
    add_function("caller_", *call.getFunction());
    add_function("callee_", *call.getCalledFunction());
    add_module();
    return row_.values;
  }

 private:
  void add_call(const CallBase& call) {
    const Function *caller = call.getFunction(), *callee = call.getCalledFunction();
    const BlockFrequency block = frequencies_.of(call.getParent());
    const double runs = block.per_call * frequencies_.of(caller).entries;
    if (std::exchange(block_, call.getParent()) != call.getParent())
      block_contents_ = facts_.contents(*block_);
    row_.prefix = "call_";
    add_frequency(row_, "per_call", block.per_call);
    add_frequency(row_, "runs", runs);
    add_frequency(row_, "share_of_callee", runs / (frequencies_.of(callee).entries + 1e-9));
    add_frequency(row_, "per_instruction",
                  block.per_call / (frequencies_.of(caller).instructions + 1));
    row_.add("loop_depth", block.loop_depth);
    row_.add("is_recursive", caller == callee);
    row_.add("is_first", call.getParent()->isEntryBlock());
    row_.add("uses", call.use_empty() ? 0 : 1 + !call.hasOneUse());
    row_.add("constant_arguments", count_if(call.args(), IsaPred<ConstantData>));
    row_.add("global_arguments", count_if(call.args(), IsaPred<GlobalValue>));
    row_.add("forwarded_arguments", count_if(call.args(), IsaPred<Argument>));
    row_.add("computed_arguments", count_if(call.args(), IsaPred<PHINode, BinaryOperator>));
    row_.add_count("repeats", repeats_.lookup({caller, callee}));
    row_.prefix = "block_";
    row_.add_count("size", block_contents_.instructions);
    row_.add_count("calls", block_contents_.calls);
    add_traits(block_contents_, row_);
  }

  void add_function(const char* prefix, const Function& function) {
    std::vector<std::uint8_t>& values = of_functions_[&function];
    if (values.empty()) {
      Row row{.names = row_.names, .prefix = prefix};
      add_declaration(function, row);
      add_body(function, row);
      add_callers(function, row);
      values = std::move(row.values);
    }
    append_range(row_.values, values);
  }

  static void add_declaration(const Function& function, Row& row) {
    const auto is_pointer = [](const Argument& each) { return each.getType()->isPointerTy(); };
    add_linkage_features(function, row);
    row.add("is_address_taken", function.hasAddressTaken());
    row.add("is_variadic", function.isVarArg());
    row.add("result", type_class(function.getReturnType()));
    row.add("arguments", function.arg_size());
    row.add("pointer_arguments", count_if(function.args(), is_pointer));
  }

  void add_body(const Function& function, Row& row) const {
    const Contents& contents = facts_.callable(&function).contents;
    const FunctionFrequencies expected = frequencies_.of(&function);
    unsigned loop_depth = 0, widest_choice = 0;
    double indirect_calls = 0, texts = 0;
    for (const BasicBlock& block : function) {
      const BlockFrequency frequency = frequencies_.of(&block);
      const Contents own = facts_.contents(block);
      loop_depth = std::max(loop_depth, frequency.loop_depth);
      widest_choice = std::max(widest_choice, succ_size(&block));
      indirect_calls += own.has(calls_indirectly) ? frequency.per_call : 0;
      texts += own.has(passes_text) ? frequency.per_call : 0;
    }
    row.add_count("size", contents.instructions);
    row.add_count("branches", contents.branches);
    row.add_count("calls", contents.calls);
    row.add_share("share_of_calls", 3 * contents.calls, contents.instructions);
    row.add_share("share_of_loads", 2 * contents.loads, contents.instructions);
    row.add_share("share_of_stores", 3 * contents.stores, contents.instructions);
    row.add("loop_depth", loop_depth);
    row.add_count("widest_choice", widest_choice);
    add_traits(contents, row);
    add_frequency(row, "instructions_run", expected.instructions);
    add_frequency(row, "instructions_run_with_callees", expected.instructions_with_callees);
    add_frequency(row, "share_run", expected.instructions / (contents.instructions + 1));
    add_frequency(row, "calls_run", expected.calls);
    add_frequency(row, "indirect_calls_run", indirect_calls);
    add_frequency(row, "texts_run", texts);
  }

  void add_callers(const Function& function, Row& row) const {
    const FunctionFrequencies expected = frequencies_.of(&function);
    const auto& calls = facts_.callable(&function).callers;
    SmallPtrSet<const Function*, 8> callers;
    unsigned in_loops = 0, beside_text = 0, largest_caller = 0;
    for (const CallBase* call : calls) {
      const Contents& caller = facts_.callable(call->getFunction()).contents;
      callers.insert(call->getFunction());
      in_loops += frequencies_.of(call->getParent()).loop_depth > 0;
      beside_text += caller.has(passes_text);
      largest_caller = std::max(largest_caller, caller.instructions);
    }
    row.add_count("calls_of_it", calls.size());
    row.add_count("callers", callers.size());
    row.add_count("largest_caller", largest_caller);
    row.add_share("called_in_loops", in_loops, calls.size());
    row.add_share("called_beside_text", beside_text, calls.size());
    add_frequency(row, "entries", expected.entries);
    row.add("loops_above", expected.loops_above);
    row.add_count("depth", expected.depth);
    row.add_count("cycle_size", expected.cycle_size);
  }

  void add_module() {
    row_.prefix = "module_";
    row_.add("functions", std::bit_width(definitions_));
    row_.add_share("share_of_calls", 3 * contents_.calls, contents_.instructions);
    row_.add("prints", contents_.has(prints));
    row_.add("passes_text", contents_.has(passes_text) + contents_.has(passes_error_text));
  }

  const ModuleFacts facts_;
  const Frequencies frequencies_;
  unsigned definitions_ = 0;
  Contents contents_;
  DenseMap<std::pair<const Function*, const Function*>, unsigned> repeats_;

  Row row_;
  DenseMap<const Function*, std::vector<std::uint8_t>> of_functions_;
  const BasicBlock* block_ = nullptr;  ///< That of the last call.
  Contents block_contents_;
};

/// A feature is named where it is computed, so the names come from describing one small call.
std::vector<std::string> collect_call_names() {
  LLVMContext context;
  Module module("", context);
  Function* function = Function::Create(FunctionType::get(Type::getVoidTy(context), false),
                                        GlobalValue::ExternalLinkage, "", module);
  IRBuilder<> builder(BasicBlock::Create(context, "", function));
  const CallInst* call =
      builder.CreateCall(module.getOrInsertFunction("callee", function->getFunctionType()));
  builder.CreateRetVoid();
  std::vector<std::string> names;
  CallDescriber(module, &names).describe(*call);
  return names;
}

}  // namespace

const std::vector<std::string>& call_feature_names() {
  static const std::vector<std::string> names = collect_call_names();
  return names;
}

void describe_calls(Module& module, TakeCall take) {
  CallDescriber describer(module, nullptr);
  for (Function& function : module)
    for (Instruction& instruction : instructions(function))
      if (defined_callee(instruction))
        take(cast<CallBase>(instruction), describer.describe(cast<CallBase>(instruction)));
}

}  // namespace cyclecast::branch
