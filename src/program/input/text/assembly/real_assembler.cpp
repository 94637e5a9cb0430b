// The assembler gets a copy of the text, with labels of ours among the lines:
//
//   cyclecast_line 12            ; This makes a label such as ..@cyclecast.12.345.
//   paddw m0, m1
//
// They take no room, and in the object file they show where each line's code starts. Debug
// information would not do for NASM, whose lines are those inside the macros, and x86inc.asm makes
// nearly every instruction a macro. The GNU assembler's lines are right, so it gets labels only for
// the comments that mark regions.
#include "program/input/text/assembly/real_assembler.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "program/flow/instruction.h"
#include "program/input/objects/formats.h"
#include "program/input/text/assembly/draft.h"
#include "program/input/text/assembly/syntax.h"
#include "support/process/process.h"
#include "support/process/temporary_folder.h"

namespace cyclecast::input {
namespace {

constexpr StringRef labelling_macro = R"(%assign cyclecast_labels 0
%macro cyclecast_line 1.nolist
%assign cyclecast_labels cyclecast_labels+1
..@cyclecast.%1.%[cyclecast_labels]:
%endmacro)";

/// The built-in assembler substitutes plain definitions, and has no other part of this.
bool needs_nasm(StringRef line) {
  const StringRef first = take_word(line), second = take_word(line);
  if (has_word("%define %xdefine", first)) return second.contains('(') || line.contains('%');
  return first.starts_with_insensitive("%if") ||
         has_word(
             "%include %macro %imacro %rep %assign %idefine %undef %push %defstr struc istruc "
             "incbin",
             first);
}

/// A # also starts a comment, which may well begin with "if" or "define".
bool needs_preprocessor(StringRef line) {
  if (!line.consume_front("#")) return false;
  if (line.starts_with("define ") || line.starts_with("define\t")) return true;
  line = line.ltrim();
  if (line.consume_front("include")) return line.ltrim().find_first_of("<\"") == 0;
  return line.split("/*").first.split("//").first.rtrim() == "endif";
}

/// An assembler would put such code into a 64-bit object without a warning.
void refuse_narrow_code(const Text& text) {
  unsigned narrow = 0;
  for (const Line& line : text.lines) {
    StringRef rest = line.text.split(';').first.trim().trim("[]");
    const StringRef first = take_word(rest);
    const StringRef bits = has_word("bits", first) ? rest : first.take_back(2);
    if (!has_word("bits use16 use32 use64 .code16 .code32 .code64", first)) continue;
    if (bits == "64") return;
    if (narrow == 0 && has_word("16 32", bits)) narrow = line.number;
  }
  if (narrow > 0) text.fail_at(narrow, "this is 16- or 32-bit x86, not x86-64");
}

/// This is the text as the assembler sees it.
struct LabelledCopy {
  std::string path;
  std::string contents;
  std::vector<unsigned> original_lines{0};  ///< The index is the number of a line of the copy.

  void add(unsigned original, StringRef line) {
    contents.append(line).push_back('\n');
    original_lines.push_back(original);
  }
  unsigned original_line(std::size_t line) const {
    return original_lines[std::min(line, original_lines.size() - 1)];
  }
};

bool has_marker(StringRef line) { return line.contains("LLVM-MCA-") || line.contains("OSACA-"); }

LabelledCopy labelled_copy(const Text& text, bool is_nasm) {
  LabelledCopy copy;
  if (is_nasm)
    for (const StringRef line : llvm::split(labelling_macro, '\n')) copy.add(1, line);
  unsigned previous = 0;
  bool is_continued = false;
  for (const auto& [number, line] : text.lines) {
    if (std::exchange(previous, number) + 1 != number && std::exchange(is_continued, false))
      copy.add(number - 1, "");
    const StringRef code = line.split(';').first.trim();
    // Of the preprocessor's lines, only an inclusion and a call of a macro's parameter make code.
    const bool may_make_code =
        !code.empty() && (code[0] != '%' || code.starts_with_insensitive("%include") ||
                          code.size() < 2 || !llvm::isAlpha(code[1]));
    if (is_nasm && !is_continued && may_make_code)
      copy.add(number, fmt::format("cyclecast_line {}", number));
    copy.add(number, line);
    is_continued = line.ends_with("\\");
    if (!is_continued && has_marker(line))
      copy.add(number, is_nasm ? fmt::format("cyclecast_line {}_end", number)
                               : fmt::format(".Lcyclecast.{}_end:", number));
  }
  return copy;
}

/// Returns the assembler's first error, with the user's file and line in place of the copy's.
std::string first_error(const ProcessResult& result, const LabelledCopy& copy, const Text& text) {
  const auto lines = llvm::split(result.err, '\n');
  const auto found = std::find_if(lines.begin(), lines.end(), [](StringRef line) {
    return line.contains_insensitive("error: ") || line.contains("fatal: ");
  });
  StringRef error = found == lines.end() ? StringRef(result.err).split('\n').first : *found;
  const bool lacks_flags = error.contains("include file") || error.contains("No such file") ||
                           error.contains("not found") || error.contains("not defined");
  const char* advice = lacks_flags ? "; give the build's -I and -D flags after --" : "";
  std::size_t line = 0;
  if (error.consume_front(copy.path + ":") && !error.consumeInteger(10, line))
    return fmt::format("{}:{}: {}{}", text.name, copy.original_line(line),
                       std::string_view(error.ltrim("0123456789: ")), advice);
  return fmt::format("{}: the assembler failed: {}{}", text.name,
                     result.timed_out ? "it did not finish" : std::string_view(error), advice);
}

void run_assembler(RealAssembler assembler, const LabelledCopy& copy, const Text& text,
                   const std::vector<std::string>& flags, const std::string& object) {
  Command command{.time_limit = std::chrono::minutes(10)};
  if (assembler == RealAssembler::nasm)
    command.arguments = {"nasm", "-f", "elf64", "-g"};
  else  // -L keeps the local labels, which name the loops.
    command.arguments = {
        "cc",     "-c", "-g",
        "-Wa,-L", "-x", assembler == RealAssembler::gnu ? "assembler" : "assembler-with-cpp"};
  std::ranges::copy(flags, std::back_inserter(command.arguments));
  command.arguments.insert(command.arguments.end(), {copy.path, "-o", object});
  ProcessResult result;
  try {
    result = run_process(command);
  } catch (const Failure& failure) {
    fail("{}: its macros or includes need {}; install that, or pass the object file ({})",
         text.name, assembler == RealAssembler::nasm ? "nasm" : "the C compiler, cc",
         failure.what());
  }
  if (result.status != 0) throw Failure(first_error(result, copy, text));
}

/// Returns null if the text has no such line.
const Line* line_numbered(const Text& text, unsigned number) {
  const auto found = std::ranges::lower_bound(text.lines, number, {}, &Line::number);
  return found != text.lines.end() && found->number == number ? &*found : nullptr;
}

/// The code from this offset on comes from this line.
struct LineLabel {
  std::size_t offset;
  const Line* line;
  bool is_after_line;  ///< A marker takes effect after the code on its line.
};

/// Removes our labels from the section's symbols. At one offset they are in the order of the text.
std::vector<LineLabel> take_line_labels(Section& section, const Text& text) {
  std::vector<LineLabel> labels;
  std::erase_if(section.symbols, [&](const Symbol& symbol) {
    StringRef name = symbol.name;
    unsigned number = 0;
    if ((!name.consume_front("..@") && !name.consume_front(".L")) ||
        !name.consume_front("cyclecast.") || name.consumeInteger(10, number))
      return false;
    if (const Line* line = line_numbered(text, number))
      labels.push_back({symbol.offset, line, name.starts_with("_end")});
    return true;
  });
  return labels;
}

void read_markers(Section& section, std::span<const LineLabel> labels, const Text& text) {
  Draft draft;
  draft.add(0, Role::instruction, "");
  std::vector<Placement> placements;
  std::size_t offset = 0;
  const auto place_instructions = [&](std::size_t end) {
    for (; offset < end; offset += flow::decode(section.bytes.subspan(offset))
                                       .value_or(flow::Instruction{.length = 1})
                                       .length)
      placements.push_back({offset, 0});
    offset = end;
  };
  for (const LineLabel& label : labels) {
    if (!label.is_after_line) continue;
    place_instructions(label.offset);
    const std::size_t count = draft.statements.size();
    for (const StringRef comment : LineSplitter().split(label.line->text, false).comments)
      draft.add_marker(label.line->number, comment);
    if (draft.statements.size() > count) placements.push_back({offset, count});
  }
  if (draft.statements.size() == 1) return;
  place_instructions(section.bytes.size());
  apply_markers(draft, placements, text, section);
}

/// Relates the object's code to the source that the user gave.
class SourceOrigin : public Origin {
 public:
  SourceOrigin(std::unique_ptr<Origin> object, const Text& text,
               std::shared_ptr<const LabelledCopy> copy, std::vector<LineLabel> labels)
      : object_(std::move(object)),
        text_(text),
        copy_(std::move(copy)),
        labels_(std::move(labels)) {}

  std::string place(std::size_t offset) const override {
    const SourceLine source = source_line(offset);
    if (source.line == 0) return object_->place(offset);
    if (source.file == text_.name) return fmt::format("line {}", source.line);
    return fmt::format("{}:{}", std::filesystem::path(source.file).filename().string(),
                       source.line);
  }
  std::string message(std::size_t offset, std::string_view cause) const override {
    const SourceLine source = source_line(offset);
    return source.file == text_.name ? text_.message(source.line, cause)
                                     : fmt::format("{}: {}: {}", text_.name, place(offset), cause);
  }
  SourceLine source_line(std::size_t offset) const override {
    const auto after = std::ranges::upper_bound(labels_, offset, {}, &LineLabel::offset);
    const Line* line = after == labels_.begin() ? nullptr : std::prev(after)->line;
    if (line && !line->text.contains_insensitive("%include")) return {text_.name, line->number};
    SourceLine source = object_->source_line(offset);
    // NASM puts a folder before a path that is already absolute.
    if (const std::size_t root = source.file.rfind("//"); root != std::string::npos)
      source.file.erase(0, root + 1);
    if (std::filesystem::path(source.file).filename() !=
        std::filesystem::path(copy_->path).filename())
      return source;
    return {text_.name, copy_->original_line(source.line)};
  }
  std::string_view destination(std::size_t offset) const override {
    return object_->destination(offset);
  }
  std::optional<std::size_t> offset_of(std::uint64_t address) const override {
    return object_->offset_of(address);
  }

 private:
  std::unique_ptr<Origin> object_;
  const Text& text_;
  std::shared_ptr<const LabelledCopy> copy_;
  std::vector<LineLabel> labels_;
};

}  // namespace

std::optional<RealAssembler> real_assembler_for(const Text& text, bool has_flags) {
  bool includes = false;
  for (const Line& line : text.lines) {
    const StringRef code = line.text.ltrim();
    if (needs_preprocessor(code)) return RealAssembler::c_compiler;
    if (StringRef("%si").contains(code[0]) && needs_nasm(code)) return RealAssembler::nasm;
    includes |= code.starts_with(".include") || code.starts_with(".incbin");
  }
  if (includes) return RealAssembler::gnu;
  if (!has_flags) return std::nullopt;
  const Dialect dialect = dialect_of(text);
  if (dialect == Dialect::masm) return std::nullopt;
  return dialect == Dialect::att ? RealAssembler::c_compiler : RealAssembler::nasm;
}

flow::CodeFile run_real_assembler(RealAssembler assembler, const Text& text,
                                  const std::string& path, const std::vector<std::string>& flags) {
  refuse_narrow_code(text);
  const bool is_nasm = assembler == RealAssembler::nasm;
  const TemporaryFolder folder;
  const auto copy = std::make_shared<LabelledCopy>(labelled_copy(text, is_nasm));
  copy->path = folder.path() / "cyclecast-source";
  write_file_atomically(copy->path, copy->contents);
  // The copy must find the files that lie beside the original. Only C looks there first.
  std::vector<std::string> all_flags = {
      "-I" + (std::filesystem::absolute(path).parent_path() / "").string()};
  all_flags.insert(is_nasm ? all_flags.begin() : all_flags.end(), flags.begin(), flags.end());
  const std::string object_path = folder.path() / "object";
  run_assembler(assembler, *copy, text, all_flags, object_path);

  const auto object = std::make_shared<const std::string>(read_file(object_path, max_binary_size));
  const ObjectFormat* format = recognise_object(*object);
  if (!format) fail("{}: with these flags the assembler makes no object file", text.name);
  flow::CodeFile file = format->read(*object, text.name);
  file.storage.push_back(object);
  for (Section& section : file.program) {
    std::vector<LineLabel> labels = take_line_labels(section, text);
    read_markers(section, labels, text);
    std::erase_if(labels, std::mem_fn(&LineLabel::is_after_line));
    section.origin =
        std::make_unique<SourceOrigin>(std::move(section.origin), text, copy, std::move(labels));
  }
  return file;
}

}  // namespace cyclecast::input
