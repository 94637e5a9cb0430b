// The section holds one line of JSON for each module, so a linker can join sections as it likes.
// Facts refer to code by symbol and tag rather than by address, and need no relocations.
#include "branch/loop_metadata/section.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/xxhash.h>

#include "branch/loop_metadata/versions.h"
#include "support/facts_format.h"

namespace cyclecast::loop_metadata {

using namespace llvm;

namespace {

std::string valid_text(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

json::Object loop_json(const Version& version, const TripCount& own, const SourceLoop& source) {
  json::Object facts{{"source", version.source},
                     {"copies", version.copies},
                     {"vector_width", version.vector_width},
                     {"trips", own.constant},
                     {"source_trips", source.trips.constant},
                     {"expression", valid_text(source.trips.expression)},
                     {"step", source.trips.step},
                     {"is_bound", source.trips.is_bound || own.is_bound},
                     {"is_counted", source.trips.is_counted},
                     {"iterations", source.iterations}};
  if (const DILocation* place = source.place) {
    const DISubprogram& home = *place->getScope()->getSubprogram();
    facts["function"] =
        valid_text(home.getLinkageName().empty() ? home.getName() : home.getLinkageName());
    facts["function_line"] = home.getLine();
    facts["line"] = place->getLine();
    facts["column"] = place->getColumn();
    facts["file"] = valid_text(place->getFilename());
  }
  return facts;
}

/// Returns the function's facts, and tags its instructions to match.
json::Value describe(Function& function, const SourceLoops& source_loops, StringRef frequencies) {
  LoopAnalysis analysis(function);
  json::Array loops;
  DenseMap<const Loop*, unsigned> numbers;
  for (const Version& version : versions_of(analysis.loops(), source_loops)) {
    if (loops.size() == facts_format::most_loops) break;
    loops.push_back(
        loop_json(version, analysis.trip_count(*version.loop), source_loops[version.source - 1]));
    numbers[version.loop] = loops.size();
  }
  json::Value facts =
      json::Object{{"symbol", valid_text(GlobalValue::dropLLVMManglingEscape(function.getName()))},
                   {"frequencies", frequencies},
                   {"loops", std::move(loops)}};
  // The tag tells apart functions of the same name.
  const std::uint32_t hash = xxh3_64bits(formatv("{0}", facts).str());
  const std::uint32_t tag = (hash | facts_format::tag_marker) >> facts_format::loop_bits;
  (*facts.getAsObject())["tag"] = tag;
  for (BasicBlock& block : function) {
    const unsigned discriminator =
        tag << facts_format::loop_bits | numbers.lookup(analysis.loops().getLoopFor(&block));
    for (Instruction& instruction : block)
      if (const DILocation* location = instruction.getDebugLoc())
        instruction.setDebugLoc(location->cloneWithDiscriminator(discriminator));
  }
  return facts;
}

std::string assembly_for(StringRef text) {
  std::string assembly =
      formatv(".pushsection {0},\"\",%progbits\n.ascii \"", StringRef(facts_format::section));
  raw_string_ostream(assembly).write_escaped(text);
  return assembly + "\\n\"\n.popsection";
}

}  // namespace

void write_section(Module& module, const StringMap<SourceLoops>& source_loops, bool is_predicted) {
  if (!Triple(module.getTargetTriple()).isOSBinFormatELF()) return;
  const bool has_profile = module.getProfileSummary(/*IsCS=*/false) != nullptr;
  json::Array functions;
  for (Function& function : module) {
    if (function.isDeclarationForLinker()) continue;
    const char* guessed = is_predicted && !function.hasOptNone() ? "plugin" : "heuristics";
    functions.push_back(describe(function, source_loops.lookup(function.getName()),
                                 has_profile && function.hasProfileData() ? "profile" : guessed));
  }
  const json::Value facts = json::Object{{"format", StringRef(facts_format::name)},
                                         {"version", facts_format::version},
                                         {"written_by", "cyclecast " CYCLECAST_VERSION},
                                         {"functions", std::move(functions)}};
  module.appendModuleInlineAsm(assembly_for(formatv("{0}", facts).str()));
}

}  // namespace cyclecast::loop_metadata
