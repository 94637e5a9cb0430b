// Each form of text, as its tool prints it or people type it.
#include "program/input/reading.h"

namespace cyclecast::testing {
namespace {

using namespace std::string_view_literals;

TEST(HexText, EverySpellingGivesTheSameBytes) {
  for (const char* text : {
           "4801d84150",
           "48 01 D8\n41 50\n",
           "4801d\n84150",
           "0x4801d84150",
           "48:01:d8:41:50",
           "48-01-D8-41-50",
           "0x48,0x1,0xd8,0x41,0x50,",
           "[0x48, 0x01, 0xd8, 0x41, 0x50]",
           "48h, 01h, 0D8h, 41h, 50h",
           "48 01 d8  # add\n41 50 ; push r8\n",
           "4801d8 4150",
           "/* a = b */ static const uint8_t code[5] = {0x48, 0x01, 0xd8, // add\n 0x41, 0x50};",
           "#include <stdint.h>\nuint8_t code[] = {\n  0x48, 0x01, 0xd8, 0x41, 0x50\n};\n",
           "std::array<uint8_t, 5> code{0x48, 0x01, 0xd8, 0x41, 0x50};",
           "let code: [u8; 5] = [0x48u8, 0x01, 0xd8, 0x41, 0x50];",
           "byte[] code = new byte[] {(byte) 0x48, 0x01, (byte)0xd8, 0x41, 0x50};",
           "char code[] =\n  \"\\x48\\x01\"\n  \"\\xd8\\x41\\x50\";",
           R"(\x48\x01\xd8\x41\x50)",
           R"(b'H\x01\xd8AP')",
           "buf =  b\"\"\nbuf += b\"\\x48\\x01\\xd8\"\nbuf += b\"\\x41\\x50\"",
           "code = bytes.fromhex('4801d84150')",
           "bytes.fromhex(\"48 01 d8 41 50\")",
           "`4801d84150`",
           "00000000: 4801 d841 50                             H..AP",
           "00000000: 48 01 d8  H..\n00000003: 41 50     AP",
           "00000000: 41d80148       50                    H..AP",
           "00000000  48 01 d8 41 50                  |H..AP|\n00000005",
           "0000000 0148 41d8 0050\n0000005",
           "000000 48 01 d8 41 50  >H..AP<\n000005",
           "0x1190 <f+16>:\t0x48\t0x01\t0xd8\n0x1193 <f+19>:\t0x41\t0x50",
           ("a.o:     file format elf64-x86-64\n\nContents of section .text:\n"
            " 0000 4801d841 50   H..AP"),
           "Try this:\n```\n48\u00a001 d8 41 50\n```\nThanks",
       })
    EXPECT_EQ(hex_of(text), "4801d84150") << text;
  expect_bytes({{"00000000  90 90  |..|\n*\n00000006  c3  |.|\n", "909090909090c3"},
                {"7502c3ebfb90", "7502c3ebfb90"},
                {"c3", "c3"},
                {"4801d8; ffc0", "4801d8ffc0"},
                {R"(b'=;#AP')", "3d3b234150"},
                {"db 00", "db00"},
                {"ffc0", "ffc0"},
                {"48 01 d8 fa dd c0", "4801d8faddc0"}});
  EXPECT_EQ(to_hex(regions_of("\x31\xc0\x00\xc0"sv, {}, "raw").at(0).bytes), "31c000c0");
}

TEST(HexText, MistakesNameTheirPlace) {
  expect_errors({
      {"4801d", "in:1: column 5: odd number of hex digits"},
      {"48 1 d8 5", "column 4: odd number"},
      {"4801d8\n48zz01", "in:2: column 3: 'z' is not a hex digit"},
      {"4801d84801", "in: byte offset 3: the instruction 4801 is cut off"},
      {"9006", "byte offset 1: invalid instruction"},
      {"90d51801c8", "byte offset 1: the instruction at the start of d51801c8 belongs to APX"},
      {"62f56d4858c1", "AVX10.2"},
      {"00000000: 9090  ..\n00000010: 9090  ..", "in:2: the offset does not follow"},
      {" \n", "in: no instructions"},
      {"\x48\x01\xd8", "--format raw"},
  });
  EXPECT_THAT(hex_of(std::string(200'002, '5')), HasSubstr("limit of 100000 instructions"));
  std::string listing;
  for (int line = 0; line < 100'002; ++line) listing += "cld\n";
  EXPECT_THAT(hex_of(listing), HasSubstr("in:100001: the block is over the limit"));
}

TEST(Assembly, DialectsGiveTheBytesOfTheirAssemblers) {
  expect_bytes({
      {"add %rbx, %rax; inc %ecx # two", "4801d8ffc1"},
      {"add rax, rbx; inc ecx", "4801d8ffc1"},
      {"add rax, rbx ; inc ecx\nnop", "4801d890"},
      {"addq %rbx, %rax ; add them up\n/* a\nb */ nop // c", "4801d890"},
      {"dec ecx", "ffc9"},
      {"a: add ebx, 0xdeadbeef", "81c3efbeadde"},
      {"ADDQ %RBX, %RAX", "4801d8"},
      {"lock\nincl (%rdi)\nrep; movsb", "f0ff07f3a4"},
      {"nop\n.byte 0x48, 0x01\n.byte 0xd8", "904801d8"},
      {"f:\n.byte 0x48, 0x01, 0xd8", "4801d8"},
      {"db 48h, 1, 0d8h", "4801d8"},
      {"1: dec %ecx\njnz 1b", "ffc975fc"},
      {"dec ecx\njnz $-2", "ffc975fc"},
      {"N = 2\n.macro twice r\n.rept N\ninc \\r\n.endr\n.endm\ntwice %eax", "ffc0ffc0"},
      {"xchg %rsi, %rdi", "4887f7"},
      {"vaddps %ymm8, %ymm0, %ymm1", "c4c17c58c8"},
      {"mov eax, \u22121\n\x1b[31mnop\x1b[0m", "b8ffffffff90"},
      {"mov dword [rdi+8], 10h\nmov [rdi], byte 1010b\nfadd st0, st1", "c7470810000000c6070ad8c1"},
      {"default rel\nvmovaps ymm0, yword [table]\nmov rax, [fs:28h]\nmov rcx, 010",
       "c5fc28050000000064488b042528000000b90a000000"},
      {"bits 64\nmov esi, table\ntimes 2 nop\nadd eax, N\nN equ 2*3", "be00000000909083c006"},
      {"section .text\nf:\n.l dec eax\njnz .l\nret\ng:\nnop\n.l: dec ebx\njnz .l",
       "ffc875fc ffcb75fc"},
      {".code\nSum PROC\n@@: DEC ECX\nJNZ @B\nRET\nSum ENDP\nEND", "ffc975fc"},
      {"x$ = 8\n?f@@YAHH@Z PROC ; f\n$LL4@f:\n add eax, DWORD PTR x$[rsp]\n"
       " mulsd xmm0, QWORD PTR __real@3fd7ae147ae147ae\n jne SHORT $LL4@f\n ret 0\n?f@@YAHH@Z ENDP",
       "03442408f20f59050000000075f2"},
      {"int f<int>(int) PROC ; f\n lea eax, DWORD PTR [rcx+1]\n ret 0\nint f<int>(int) ENDP",
       "8d4101c3"},
  });
}

TEST(Assembly, CompilerExplorerPastesKeepDataOutOfTheCode) {
  expect_bytes({
      {".LC0:\n .string \"a; b # c\"\nf(int):\n mov edi, OFFSET FLAT:.LC0\n jmp puts\n.LC1:\n "
       ".long 5\n"
       "counter:\n .zero 4000000000\nvtable for A:\n .quad typeinfo for A",
       "bf00000000e900000000"},
      {".LCPI0_0:\n .byte 1\n .byte 2\nf(int): # @f(int)\n ret", "c3"},
      {"main::{lambda(int)#1}::operator()(int) const:\n mov eax, DWORD PTR a::b<int, 2>::c[rip+4]\n"
       " call operator new[](unsigned long)",
       "8b0500000000e800000000"},
      {"\"f(int, char)\":\n mov eax, DWORD PTR \"a::b\"[rip]\n jmp \"g(int)\"",
       "8b0500000000e900000000"},
      {"example::f:\n call qword ptr [rip + core::fmt::write@GOTPCREL]", "ff1500000000"},
  });
}

TEST(Assembly, MistakesNameTheLineAndTheCause) {
  expect_errors({
      {"nop\naddd %rax, %rbx\nfoo", "in:2: invalid instruction mnemonic 'addd': 'addd %rax, %rbx'"},
      {"nop; ad %rax, %rbx", "in:1: invalid instruction mnemonic 'ad'"},
      {"mov rax, ebx", "in:1: invalid operand"},
      {"nop\n.byte 0x48, 0x01", "in:2: the instruction 4801 is cut off"},
      {"add %r16, %rax", "APX"},
      {"%macro twice 1\ninc %1\n%endmacro\ntwice eax",
       "the macro twice is not expanded here; pass the object"},
      {".incbin \"x\"", "in:1: this directive is not supported"},
      {".rept 99999999\nnop\n.endr", "in:1: expands beyond the limit"},
      {".data\nadd %rax, %rbx", "in:2: an instruction in .data"},
      {"int twice(int x) {\n  return 2 * x;\n}", "in:1: this is C or C++ source"},
      {"#include <stdio.h>\nint main() { puts(\"a\"); }", "C or C++ source"},
      {"%r = add i32 %x, 1", "LLVM IR"},
      {"ldr x0, [x1]\nret", "AArch64"},
      {"addi a0, a0, 1", "RISC-V"},
      {"pushl %ebp", "32-bit x86"},
      {"hex,cycles\n4801d8,1.0", "--batch"},
      {"4801d8,1.00\n4801d8,0.25", "--batch"},
      {"!<arch>\n", "archive"},
  });
}

TEST(Disassembly, OtherToolsColumnsAreUnderstood) {
  for (const char* text : {
           "00000000  FFC9   dec ecx\n00000002  75FC   jnz 0x0",
           "00007FF6A1B21010 FF C9   dec   ecx\n00007FF6A1B21012 75 FC   jne   f+10h "
           "(07FF6A1B21010h)",
           "00007FF6A1B21010  dec   ecx\n00007FF6A1B21012  jne   f+10h (07FF6A1B21010h)",
           "00007ff6`a1b21010 ffc9   dec   ecx\n00007ff6`a1b21012 75fc   jne   m!f "
           "(00007ff6`a1b21010)",
           "a.out`f:\n->  0x1190 <+0>: decl   %ecx\n    0x1192 <+2>: jne    0x1190  ; <+0> at "
           "f.c:3:5",
           "(gdb) x/2i $pc\n=> 0x1190 <f+16>:\tdec    %ecx\n   0x1192 <f+18>:\tjne    0x1190 "
           "<f+16>",
           "ff c9    dec ecx\n75 fc    jne 0",
           "0x1000:\tdec\tecx\n0x1002:\tjne\t0x1000",
           "f(int):\n ff c9\n 401110 dec    ecx\n 75 fc\n 401112 jne    401110 <f(int)>",
           "Percent│    int f(int n) {\n       │      xor  %eax,%eax\n       │    while (--n);\n"
           " 60,00 │ 2:   dec  %ecx\n 40,00 │    ↑ jne  2\n       │    ← ret",
           "Percent        0000000000001180 <f>:\n               int n;\n                 xor "
           "%eax,%eax\n"
           " 60.00     2:   dec  %ecx\n              ↑ jne  2\n              ← ret",
           "   12.00    3.10 :   1190:   dec    %ecx // f.c:3\n    0.00    0.00 :   1192:   jne    "
           "1190 <f+0x10>",
           "$LL4@f:\n; 3    : while (--n);\n  00010\tff c9\t\t dec\t ecx\n  00012\t75 fc\t\t jne\t "
           "SHORT $LL4@f",
       })
    EXPECT_EQ(hex_of(text), "ffc975fc") << text;
}

TEST(Disassembly, BytesWinAndAddressesGiveLengths) {
  expect_bytes({
      {"   0:\t48 03 c3             \tadd    %rbx,%rax", "4803c3"},
      {"00000000  48B8887766554433  mov rax,0x1122334455667788\n         -2211",
       "48b88877665544332211"},
      {"  0:\tmov    0x0(%rax),%eax\n  6:\txchg   %ax,%ax\n  8:\tjne    0 <f>\n  e:\tret",
       "8b800000000066900f85f2ffffff"},
  });
  expect_errors({{"  0:\tnop\n  1:\tfrob   %eax\n  3:\tret", "in:2: invalid instruction mnemonic"},
                 {" 0: nop\n 1: frob eax\n 3: ret\n 4: nop", "in:2: invalid instruction mnemonic"},
                 {"  0:\t90\tnop\n  1:\t06\t(bad)", "in:2: invalid instruction"}});
}

}  // namespace
}  // namespace cyclecast::testing
