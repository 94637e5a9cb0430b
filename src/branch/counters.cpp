// A constructor maps the module's file of counts into memory, shared, and each site adds to it
// atomically. So the kernel merges threads, forks and simultaneous runs, and there is nothing to
// write at exit: a program that crashes or calls exec loses no count. The constructor also writes
// the module's bitcode if that is missing, since a compiler cache hands out objects without running
// the plugin.
#include "branch/counters.h"

#include <fcntl.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "branch/counts.h"
#include "branch/sites.h"

namespace cyclecast::branch {
namespace {

using namespace llvm;

/// Returns the file's absolute path without its extension.
Expected<std::string> store_bitcode(StringRef bitcode, StringRef folder) {
  SmallString<128> absolute;
  std::error_code error = sys::fs::create_directories(folder);
  if (!error) error = sys::fs::real_path(folder, absolute);
  if (error) return createFileError(folder, error);
  std::string stem = (absolute + "/" + stem_for(bitcode)).str();
  if (Error failure = writeToOutput(stem + ".bc", [&](raw_ostream& file) {
        file << bitcode;
        return Error::success();
      }))
    return failure;
  return stem;
}

Value* call_libc(IRBuilder<>& builder, StringRef name, Type* result, ArrayRef<Value*> arguments,
                 unsigned variadic_arguments = 0) {
  Module& module = *builder.GetInsertBlock()->getModule();
  if (GlobalValue* namesake = module.getNamedValue(name); namesake && namesake->hasLocalLinkage())
    namesake->setName(name + ".local");
  SmallVector<Type*> types;
  for (const Value* argument : arguments.drop_back(variadic_arguments))
    types.push_back(argument->getType());
  FunctionType* type = FunctionType::get(result, types, variadic_arguments > 0);
  return builder.CreateCall(module.getOrInsertFunction(name, type), arguments);
}

/// void map(const char* path, size_t bytes, uint64_t** counters). If the file cannot be mapped it
/// says why and leaves `counters` alone.
Function* define_runtime(Module& module) {
  LLVMContext& context = module.getContext();
  IRBuilder<> builder(context);
  Type *pointer = builder.getPtrTy(), *integer = builder.getInt32Ty();
  Type* size = module.getDataLayout().getIntPtrType(context);
  Function* map =
      Function::Create(FunctionType::get(builder.getVoidTy(), {pointer, size, pointer}, false),
                       GlobalValue::LinkOnceODRLinkage, "__cyclecast_map_counts_v1", module);
  map->setVisibility(GlobalValue::HiddenVisibility);
  Value *path = map->getArg(0), *bytes = map->getArg(1), *zero = ConstantInt::get(size, 0);
  BasicBlock* entry = BasicBlock::Create(context, "", map);
  BasicBlock* failed = BasicBlock::Create(context, "", map);
  const auto require = [&](Value* condition) {
    BasicBlock* next = BasicBlock::Create(context, "", map);
    builder.CreateCondBr(condition, next, failed);
    builder.SetInsertPoint(next);
  };

  builder.SetInsertPoint(entry);
  Value* file = call_libc(
      builder, "open", integer,
      {path, builder.getInt32(O_RDWR | O_CREAT | O_CLOEXEC), builder.getInt32(DEFFILEMODE)}, 1);
  require(builder.CreateIsNotNeg(file));
  // Reserving the space now spares the program a SIGBUS when the disk fills up.
  Value* no_space = call_libc(builder, "posix_fallocate", integer, {file, zero, bytes});
  Value* mapping =
      call_libc(builder, "mmap", pointer,
                {Constant::getNullValue(pointer), bytes, builder.getInt32(PROT_READ | PROT_WRITE),
                 builder.getInt32(MAP_SHARED), file, zero});
  call_libc(builder, "close", integer, {file});
  require(builder.CreateIsNull(no_space));
  require(
      builder.CreateICmpNE(builder.CreatePtrToInt(mapping, size), Constant::getAllOnesValue(size)));
  builder.CreateStore(builder.getInt64(counts_signature), mapping);
  builder.CreateStore(mapping, map->getArg(2));
  builder.CreateRetVoid();

  builder.SetInsertPoint(failed);
  call_libc(builder, "dprintf", integer,
            {builder.getInt32(2),
             builder.CreateGlobalString("cyclecast: warning: %s: cannot store counts\n"), path},
            1);
  builder.CreateRetVoid();
  return map;
}

/// Adds code that makes the file, and the folders above it, unless it is there.
void restore_file(IRBuilder<>& builder, const std::string& path, StringRef contents) {
  Function* function = builder.GetInsertBlock()->getParent();
  Type* integer = builder.getInt32Ty();
  Type* size = function->getParent()->getDataLayout().getIntPtrType(builder.getContext());
  SmallVector<StringRef> folders;
  for (StringRef above = sys::path::parent_path(path); above.size() > 1;
       above = sys::path::parent_path(above))
    folders.push_back(above);
  for (const StringRef folder : reverse(folders))
    call_libc(builder, "mkdir", integer,
              {builder.CreateGlobalString(folder), builder.getInt32(ACCESSPERMS)});

  BasicBlock* done = BasicBlock::Create(builder.getContext(), "", function);
  const auto only_if = [&](Value* condition) {
    BasicBlock* next = BasicBlock::Create(builder.getContext(), "", function);
    builder.CreateCondBr(condition, next, done);
    builder.SetInsertPoint(next);
  };
  Value *name = builder.CreateGlobalString(path), *bytes = ConstantInt::get(size, contents.size());
  Value* file = call_libc(builder, "open", integer,
                          {name, builder.getInt32(O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC),
                           builder.getInt32(DEFFILEMODE)},
                          1);
  only_if(builder.CreateIsNotNeg(file));
  Value* written =
      call_libc(builder, "write", size, {file, builder.CreateGlobalString(contents), bytes});
  call_libc(builder, "close", integer, {file});
  only_if(builder.CreateICmpNE(written, bytes));
  call_libc(builder, "unlink", integer, {name});
  builder.CreateBr(done);
  builder.SetInsertPoint(done);
}

/// The pointer to the counters. Until the constructor has run it points to a private array.
GlobalVariable* define_counters(Module& module, const std::string& stem, StringRef bitcode,
                                uint64_t words) {
  IRBuilder<> builder(module.getContext());
  ArrayType* array = ArrayType::get(builder.getInt64Ty(), words);
  auto* unmapped = new GlobalVariable(module, array, false, GlobalValue::InternalLinkage,
                                      Constant::getNullValue(array), "cyclecast.unmapped");
  auto* counters = new GlobalVariable(module, builder.getPtrTy(), false,
                                      GlobalValue::InternalLinkage, unmapped, "cyclecast.counters");
  Function* map = define_runtime(module);
  Function* constructor = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                           GlobalValue::InternalLinkage, "cyclecast.start", module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", constructor));
  restore_file(builder, stem + ".bc", bitcode);
  builder.CreateCall(
      map, {builder.CreateGlobalString(stem + ".counts"),
            ConstantInt::get(map->getArg(1)->getType(), words * sizeof(std::uint64_t)), counters});
  builder.CreateRetVoid();
  appendToGlobalCtors(module, constructor, /*Priority=*/0);
  return counters;
}

void increment(IRBuilder<>& builder, GlobalVariable* counters, Value* index) {
  Value* base = builder.CreateLoad(builder.getPtrTy(), counters);
  builder.CreateAtomicRMW(AtomicRMWInst::Add, builder.CreateGEP(builder.getInt64Ty(), base, index),
                          builder.getInt64(1), Align(sizeof(std::uint64_t)),
                          AtomicOrdering::Monotonic);
}

void count_outcomes(Instruction& site, GlobalVariable* counters, uint64_t first) {
  IRBuilder<> builder(&site);
  if (!isa<SwitchInst>(site)) {
    // A select may test poison, which must not become a wild address.
    Value* is_true =
        builder.CreateZExt(builder.CreateFreeze(site.getOperand(0)), builder.getInt64Ty());
    increment(builder, counters, builder.CreateSub(builder.getInt64(first + 1), is_true));
    return;
  }
  for (unsigned i = 0; i < site.getNumSuccessors(); ++i) {
    BasicBlock* target = site.getSuccessor(i);
    BasicBlock* edge = BasicBlock::Create(site.getContext(), "", site.getFunction(), target);
    builder.SetInsertPoint(edge);
    increment(builder, counters, builder.getInt64(first + i));
    builder.CreateBr(target);
    site.setSuccessor(i, edge);
    for (PHINode& phi : target->phis())
      phi.setIncomingBlock(phi.getBasicBlockIndex(site.getParent()), edge);
  }
}

}  // namespace

Error store_module(const Module& module, StringRef folder) {
  return store_bitcode(bitcode_of(module), folder).takeError();
}

Error insert_counters(Module& module, StringRef folder, bool count_unoptimized) {
  const std::vector<Instruction*> sites = sites_of(module);
  if (sites.empty()) return Error::success();
  const std::string bitcode = bitcode_of(module);
  Expected<std::string> stem = store_bitcode(bitcode, folder);
  if (!stem) return stem.takeError();

  uint64_t words = 1;
  for (const Instruction* site : sites) words += outcome_count(*site);
  GlobalVariable* counters = define_counters(module, *stem, bitcode, words);
  uint64_t next = 1;
  for (Instruction* site : sites) {
    Function& function = *site->getFunction();
    if (!function.hasFnAttribute(Attribute::Naked) &&
        (count_unoptimized || !function.hasOptNone())) {
      function.removeFnAttr(Attribute::Memory);
      count_outcomes(*site, counters, next);
    }
    next += outcome_count(*site);
  }
  return Error::success();
}

void skip_optimization(Module& module) {
  for (Function& function : module) {
    if (function.isDeclarationForLinker() || function.hasFnAttribute(Attribute::AlwaysInline))
      continue;
    for (const auto conflicting :
         {Attribute::OptimizeForSize, Attribute::MinSize, Attribute::OptimizeForDebugging})
      function.removeFnAttr(conflicting);
    function.addFnAttr(Attribute::NoInline);
    function.addFnAttr(Attribute::OptimizeNone);
  }
}

}  // namespace cyclecast::branch
