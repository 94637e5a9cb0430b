// Before each statement goes a directive of our own, which drops a temporary label. Once LLVM has
// laid the code out, the labels' offsets map bytes back to statements.
#include "program/input/text/assembly/assembler.h"

#include <fmt/format.h>
#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCAssembler.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/MC/MCParser/AsmLexer.h>
#include <llvm/MC/MCParser/MCAsmParserExtension.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <csignal>
#include <map>
#include <mutex>

#include "program/input/llvm_errors.h"
#include "program/input/text/assembly/limits.h"

extern "C" void LLVMInitializeX86TargetInfo();
extern "C" void LLVMInitializeX86TargetMC();
extern "C" void LLVMInitializeX86AsmParser();

namespace cyclecast::input {
namespace {

constexpr std::size_t max_statements = 5'000'000;

/// Before LLVM 22, a target's functions take the triple as text.
using TripleArgument = std::conditional_t<(LLVM_VERSION_MAJOR >= 22), llvm::Triple, std::string>;

const llvm::Target& x86_target(const TripleArgument& triple) {
  static std::once_flag once;
  std::call_once(once, [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmParser();
  });
  std::string unused;
  return *llvm::TargetRegistry::lookupTarget(triple, unused);
}

/// This handles our two directives, and keeps the first error.
class Tracker : public llvm::MCAsmParserExtension {
 public:
  explicit Tracker(ExpansionLimit& limit) : limit_(limit) {}

  void Initialize(llvm::MCAsmParser& parser) override {
    MCAsmParserExtension::Initialize(parser);
    parser.addDirectiveHandler(".statement",
                               {this, HandleDirective<Tracker, &Tracker::on_statement>});
    parser.addDirectiveHandler(".repeats",
                               {this, HandleDirective<Tracker, &Tracker::on_repetition>});
  }

  void report(const llvm::SMDiagnostic& diagnostic) {
    if (diagnostic.getKind() != llvm::SourceMgr::DK_Error || result.bad_statement) return;
    // What layout finds comes after the last statement, with a line of its own. Two make one.
    const bool located = diagnostic.getFilename() == "input" && diagnostic.getLineNo() > 0;
    result.bad_statement = located ? (diagnostic.getLineNo() - 1) / 2 : current_;
    result.cause = diagnostic.getMessage().str();
  }

  void refuse(std::string cause) {
    if (result.bad_statement) return;
    result.bad_statement = current_;
    result.cause = std::move(cause);
  }

  void collect(const llvm::MCAssembler& assembler) {
    std::map<const llvm::MCSection*, std::size_t> indices;
    for (const auto& [label, statement] : labels_) {
      const auto [entry, added] = indices.emplace(&label->getSection(), indices.size());
      if (added) {
        llvm::SmallString<0> contents;
        llvm::raw_svector_ostream stream(contents);
        assembler.writeSectionData(stream, entry->first);
        result.sections.push_back(
            {Bytes(contents.begin(), contents.end()), entry->first->getAlign().value()});
      }
      result.sections[entry->second].placements.push_back(
          {assembler.getSymbolOffset(*label), statement});
    }
  }

  Assembled result;

 private:
  bool on_statement(llvm::StringRef /*directive*/, llvm::SMLoc location) {
    if (labels_.size() == max_statements && !result.bad_statement)
      getContext().reportError(location, "more than the limit of 5,000,000 statements");
    if (result.bad_statement) {  // LLVM would go on to the end, expanding whatever it met.
      while (getLexer().isNot(llvm::AsmToken::Eof)) getLexer().Lex();
      return false;
    }
    if (getParser().parseIntToken(current_, "expected an integer")) return true;
    labels_.emplace_back(getContext().createTempSymbol(), current_);
    getStreamer().emitLabel(labels_.back().first);
    if (getTok().is(llvm::AsmToken::EndOfStatement))
      limit_.check_line(getTok().getEndLoc().getPointer());
    return parseEOL();
  }

  bool on_repetition(llvm::StringRef /*directive*/, llvm::SMLoc location) {
    std::int64_t count = 0;
    if (getParser().parseAbsoluteExpression(count)) return true;
    limit_.announce_repetition(count, location.getPointer());
    return parseEOL();
  }

  std::vector<std::pair<llvm::MCSymbol*, std::size_t>> labels_;
  std::int64_t current_ = 0;
  ExpansionLimit& limit_;
};

/// Intel syntax is evaluated with the processor's own division, which traps on a divisor of zero or
/// an overflow. The operands may come from macros and symbols, so only the trap can tell.
template <class Action>
void run_guarded(Tracker& tracker, const Action& action) {
  static std::mutex handlers_in_use;
  const std::lock_guard lock(handlers_in_use);
  llvm::CrashRecoveryContext::Enable();
  llvm::CrashRecoveryContext recovery;
  std::exception_ptr failure;
  const bool finished = recovery.RunSafely([&] {
    try {
      const ThrowOnFatalError guard("the assembler gave up");
      action();
    } catch (const Failure& refusal) {
      // A limit is thrown too, since LLVM would go on after an error that is only reported.
      tracker.refuse(refusal.what());
    } catch (...) {
      failure = std::current_exception();
    }
  });
  llvm::CrashRecoveryContext::Disable();
  if (failure) std::rethrow_exception(failure);
  constexpr int signal_base = 128;
  if (!finished)
    tracker.refuse(recovery.RetCode == signal_base + SIGFPE
                       ? "an expression divides by zero, or its quotient overflows"
                       : "the assembler cannot evaluate this");
}

}  // namespace

Assembled assemble(std::span<const std::string_view> statements, Toolchain toolchain) {
  std::string text;
  for (std::size_t index = 0; index < statements.size(); ++index)
    fmt::format_to(std::back_inserter(text), ".statement {}\n{}\n", index, statements[index]);
#if LLVM_VERSION_MAJOR >= 22
  // With no files to see, the assembler cannot be made to include one.
  llvm::SourceMgr sources(llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>());
#else
  llvm::SourceMgr sources;  // Here only ExpansionLimit keeps files from being included.
#endif
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, "input"), {});

  using std::unique_ptr;
  const TripleArgument triple("x86_64-unknown-linux-gnu");
  const llvm::Target& target = x86_target(triple);
  llvm::MCTargetOptions options;
  options.MCSaveTempLabels = true;  // So that a .L label may be missing, as those of data are.

  const unique_ptr<llvm::MCRegisterInfo> registers(target.createMCRegInfo(triple));
  const unique_ptr<llvm::MCAsmInfo> syntax(target.createMCAsmInfo(*registers, triple, options));
  const unique_ptr<llvm::MCInstrInfo> instructions(target.createMCInstrInfo());
  const unique_ptr<llvm::MCSubtargetInfo> cpu(target.createMCSubtargetInfo(
      triple, "x86-64", toolchain == Toolchain::gnu ? "+fast-11bytenop" : "+fast-15bytenop"));
  llvm::MCContext context(llvm::Triple{triple}, syntax.get(), registers.get(), cpu.get(), &sources,
                          &options);
  ExpansionLimit limit(sources, context);
  Tracker tracker(limit);
  sources.setDiagHandler([](const llvm::SMDiagnostic& diagnostic,
                            void* self) { static_cast<Tracker*>(self)->report(diagnostic); },
                         &tracker);
  context.setDiagnosticHandler(
      [&](const llvm::SMDiagnostic& diagnostic, auto&&...) { tracker.report(diagnostic); });
  const unique_ptr<llvm::MCObjectFileInfo> layout(target.createMCObjectFileInfo(context, true));
  context.setObjectFileInfo(layout.get());

  llvm::raw_null_ostream object_file;
  unique_ptr<llvm::MCAsmBackend> backend(target.createMCAsmBackend(*cpu, *registers, options));
  unique_ptr<llvm::MCObjectWriter> writer = backend->createObjectWriter(object_file);
  LimitedStreamer streamer(
      context, std::move(backend), std::move(writer),
      unique_ptr<llvm::MCCodeEmitter>(target.createMCCodeEmitter(*instructions, context)));
  const unique_ptr<llvm::MCAsmParser> parser(
      createMCAsmParser(sources, context, streamer, *syntax));
  const unique_ptr<llvm::MCTargetAsmParser> x86_parser(
      target.createMCAsmParser(*cpu, *parser, *instructions, options));
  parser->setTargetParser(*x86_parser);
  tracker.Initialize(*parser);

  run_guarded(tracker, [&] {
    parser->Run(false);
    if (!tracker.result.bad_statement) tracker.collect(streamer.getAssembler());
  });
  return std::move(tracker.result);
}

}  // namespace cyclecast::input
