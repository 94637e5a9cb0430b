# LLVM's own targets would bring in shared Z3, zlib and zstd, which take longer to load than a
# prediction takes. The archives are named in the order of their dependences instead.
set(llvm_archives X86AsmParser X86Desc X86Info DebugInfoDWARF Object MCDisassembler MCParser MC
  DebugInfoDWARFLowLevel CodeGenTypes BinaryFormat TargetParser Support Demangle)
list(TRANSFORM llvm_archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/libLLVM\\0.a")
find_library(ZLIB_ARCHIVE libz.a REQUIRED)
find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)

cyclecast_library(input
  batch.cpp block_map.cpp describe.cpp elf.cpp elf_file.cpp flow_graph.cpp foreign.cpp functions.cpp
  harvest.cpp hex_dump.cpp hex_text.cpp instruction.cpp labelled.cpp loops.cpp markers.cpp names.cpp
  read.cpp regions.cpp table.cpp text.cpp
  assembly/assembler.cpp assembly/assembly.cpp assembly/draft.cpp assembly/gnu_directives.cpp
  assembly/intel.cpp assembly/labels.cpp assembly/lines.cpp assembly/nasm_directives.cpp
  assembly/spelling.cpp assembly/words.cpp
  disassembly/disassembly.cpp disassembly/listing.cpp disassembly/outline.cpp disassembly/row.cpp
  disassembly/stretches.cpp
  USES cyclecast_x86)
target_include_directories(cyclecast_input SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(cyclecast_input PRIVATE ${llvm_archives} ${ZLIB_ARCHIVE} ${ZSTD_ARCHIVE})
target_link_options(cyclecast_input INTERFACE LINKER:--gc-sections LINKER:--exclude-libs,ALL)
