// The formats that layout.h reads, each with a sample. Those of .NET are in dotnet.cpp.
#include "program/input/text/listings/layout.h"

namespace cyclecast::input {
namespace {

using enum Meaning;

// The JVM's -XX:+PrintAssembly, and what JMH's perfasm quotes of it. With no disassembler
// installed, it prints groups of hex digits. Comments name the Java line of the code above them.
//
//   0x00007f0010002000: 8bc6 0faf | c0ff ca75 | f9
//   0x00007f0010002008: ; - demo.Bench::power@9 (line 21)
void add_hotspot_row(Listing& listing, const Row& code) {
  Row columns = parse_row({code.line, code.instruction});
  if (columns.instruction.empty()) columns.instruction = columns.doubtful;
  listing.add(std::move(columns));
}

Layout hotspot_layout() {
  const std::string comment =
      R"(;(?:.*(?:\{runtime_call (?P<callee>[^}]*)| (?P<file>\S+)::.*\(line (?P<line>\d+)))?)";
  return {
      .clue = R"(^\.{4}\[Hottest Region |^\[MachCode\]$|Entry Point\]$|^Compiled method \(|)"
              R"(0x0000.* ;\*|^0x\w+: [0-9a-f ]{9} \| )",
      .rules =
          {{dump,
            R"(^0x(?P<address>[0-9a-f]+): +(?P<bytes>([0-9a-f]{4}[ |]+)*([0-9a-f]{2}){1,2})[ |]*$)"},
           {remark, "^(0x(?P<address>[0-9a-f]+): +|[^;#0-9]*)" + comment},
           {garbled, R"(^[^;#]*\b[0-9a-f]{4} (\||[0-9a-f]{2,4}$))"},
           {row, R"(\b(?P<text>0x[0-9a-f]+:\s[^;]*)()" + comment + ")?"},
           {heading,
            R"(# \{method\} .*?('|&apos;)(?P<name>[^'&]+).* in ('|&apos;)(?P<owner>[^'&]+))"},
           {heading, R"(^[^;]*, (?P<name>[^ ,]+::[^ ,]+)(, version|$))"},
           {heading, "^(runtime stub|interpreter|native|kernel), (?P<name>[^ ,]+)"},
           {start, R"(^\.{4}\[Hottest Region |^\[(MachCode|Disassembly)\])"},
           {resume, R"(^\[(.*Entry Point|Code)\]$)"},
           // After a method's code come stubs and data, and after a region come tables.
           {stop, R"(^Compiled method |^\.{4}\[|<total|^\[(/|.*Handler|Stub|Constant).*\]$)"}},
      .add_row = add_hotspot_row,
      .remark_reach = 4};
}

//   TEXT main.square(SB) /src/demo/main.go
//     main.go:6   0x47b002   480fafc0   IMULQ AX, AX
//
// Go's disassembler does not know most of AVX, and from there on prints nonsense in rows of the
// wrong lengths. Their bytes are still right.
Layout go_layout() {
  const auto add_row = [is_text_reliable = true](Listing& listing, Row code) mutable {
    const bool is_vector = code.bytes[0] == 0xc4 || code.bytes[0] == 0xc5 || code.bytes[0] == 0x62;
    is_text_reliable |= listing.next().gap == Gap::part;
    is_text_reliable &= !is_vector && !code.instruction.contains('?');
    // In an object file, a relocation follows the instruction: [1:5]R_CALL:main.f.
    const auto [instruction, relocation] = code.instruction.split("//").first.split("\t[");
    StringRef operand = instruction.trim();
    listing.next().destination =
        operand.consume_back("(SB)") ? operand.split(' ').second : relocation.rsplit(':').second;
    code.instruction = is_text_reliable ? instruction.trim() : "";
    listing.add(std::move(code));
  };
  return {R"(^TEXT .*\(SB\)( [^,$]|$)|^\S+\.(go|s):\d+\s+0x[0-9a-f]+\s)",
          {{row, R"(^((?P<file>\S+):(?P<line>-?\d+)\s+)?0x(?P<address>[0-9a-f]+)\s+)"
                 R"((?P<bytes>[0-9a-f]+)(\s(?P<text>.*)|$))"},
           {heading, R"(^TEXT (?P<name>.*)\(SB\))"}},
          add_row};
}

//   main.square STEXT nosplit size=15 args=0x10 locals=0x0
//     0x0002 00002 (demo.go:5)  IMULQ  AX, AX
//     0x0000 eb 07 48 0f af c0 48 ff cb 48 85 db 7f f4 c3     ..H...H..H.....
Layout go_compiler_layout() {
  return {R"( STEXT .*size=\d|^0x[0-9a-f]{4,} \d{5,} \(.*:\d)",
          {{dump, "^0x(?P<address>[0-9a-f]+)(?P<bytes>( [0-9a-f]{2}){1,16})(  |$)"},
           {note, R"(\)\s+(TEXT|FUNCDATA|PCDATA|NOP|PCALIGN\w*)\b)"},
           {place, R"(^0x(?P<address>[0-9a-f]+) \d{5,} \(((?P<file>\S+):(?P<line>\d+)\))?)"},
           {remark, R"(^rel (?P<hole>\d+)\+4 t=\S+ (?P<callee>.+)\+\d+$)"},
           {heading, "^(?P<name>.+) STEXT "},
           {stop, R"( S[A-Z]+ (.* )?size=\d)"}}};
}

//   0x7fb76c005b84     4  f6433501             testb [rbx+0x35],0x1
Layout v8_layout() {
  return {
      .clue = R"(^--- (Raw source|(Optimized|WebAssembly) code|Code) ---$|^Instructions \(size)",
      .rules = {{resume, "  jump table entry "},
                {note, "^;;|^-- "},
                {row,
                 "^(0x)?(?P<address>[[:xdigit:]]{8,}) +[0-9a-f]+  (?P<bytes>[0-9a-f]+) +"
                 "(?P<text>[A-Za-z].*)"},
                {heading, "^name( =|:) (?P<name>.+)"},
                {start, R"(^Instructions \(size = )"},
                {stop,
                 "^(--- |Source positions|Inlined functions|Safepoints|Handler Table|"
                 "RelocInfo|Deoptimization|Protected instructions|UnwindingInfo)"}},
      .has_distinct_rows = true};
}

//   5e3cffe2  jz 0x5e3c0010  ->0
void add_luajit_row(Listing& listing, Row code) {
  const auto [instruction, remark] = code.instruction.split("->");
  if (instruction.starts_with("call")) listing.next().destination = remark;
  std::string text = instruction.trim().str();
  if (const std::size_t plus = text.find(", +"); plus != std::string::npos) text.erase(plus + 2, 1);
  code.instruction = listing.keep(text);
  listing.add(std::move(code));
}

Layout luajit_layout() {
  return {R"(^---- TRACE \d+ |^->LOOP:$)",
          {{heading, R"(^---- (?P<name>TRACE \d+) mcode)"},
           {stop, R"(^---- TRACE (\d+ start( \d+/\w+)? (?P<file>.+):(?P<line>\d+)$)?)"},
           {note, "^->(?P<label>LOOP):$"},
           {row, "^(?P<address>[0-9a-f]{8,}) +(?P<text>[a-z].*)"}},
          add_luajit_row};
}

//   --- C:\demo\product.cpp -----------------------------------
//        4:     for (; n; --n) r *= *p++;
//   00007FF6A1B21005  imul        eax,dword ptr [rcx]
void add_visual_studio_row(Listing& listing, Row code) {
  // A global is shown as its name and its address: [table (07FF6A1B2D000h)].
  if (const auto [before, after] = code.instruction.rsplit("h)]"); before != code.instruction)
    code.instruction = listing.keep((before.split('[').first + "[rip]" + after).str());
  listing.add(std::move(code));
}

Layout visual_studio_layout() {
  return {
      .clue = R"(^--- ([A-Za-z]:\\.*|No source file) -+$)",
      .rules = {{row, "^(?P<address>[0-9A-F]{16}) (?P<bytes>([0-9A-F]{2} )+)? *(?P<text>[a-z].*)"},
                {resume, "^--- (No source file|(?P<file>.*[^-])) -+$"},
                {note, R"(^(?P<line>\d+):( |$))"}},
      .add_row = add_visual_studio_row,
      .has_distinct_rows = true};
}

}  // namespace

extern const TextFormat hotspot_format = format_of<hotspot_layout>("hotspot");
extern const TextFormat go_format = format_of<go_layout>("go");
extern const TextFormat go_compiler_format = format_of<go_compiler_layout>("go-compiler");
extern const TextFormat v8_format = format_of<v8_layout>("v8");
extern const TextFormat luajit_format = format_of<luajit_layout>("luajit");
extern const TextFormat visual_studio_format = format_of<visual_studio_layout>("visual-studio");

}  // namespace cyclecast::input
