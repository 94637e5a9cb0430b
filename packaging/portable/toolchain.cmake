# Builds the wheel and the archive with the compiler and libraries that scripts/release installs.
get_filename_component(work ${CMAKE_CURRENT_LIST_DIR}/../../build-release ABSOLUTE)
set(CMAKE_C_COMPILER ${work}/tools/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${work}/tools/bin/x86_64-conda-linux-gnu-g++)
set(CMAKE_PREFIX_PATH ${work}/tools)
set(LLVM_DIR ${work}/tools/lib/cmake/llvm CACHE PATH "")
set(RE2_LIBRARY ${work}/tools/lib/libre2.a CACHE FILEPATH "")
foreach(version 21 20 19)
  set(CYCLECAST_LLVM${version}_INCLUDE_DIR ${work}/llvm-${version}/include CACHE PATH "")
endforeach()

# Zydis and valgrind are the system's. Zydis needs nothing of a recent glibc, and valgrind none.
list(APPEND CMAKE_PREFIX_PATH /usr/lib/x86_64-linux-gnu/cmake)
list(APPEND CMAKE_PLATFORM_IMPLICIT_LINK_DIRECTORIES /usr/lib/x86_64-linux-gnu)
set(CMAKE_CXX_FLAGS_INIT "-idirafter /usr/include")
# Zydis names Zycore, which does need a recent glibc. Only its headers are used.
if(NOT TARGET Zycore)
  add_library(Zycore INTERFACE IMPORTED)
endif()

# Old systems have too old a libstdc++, so each file has a hidden copy of its own. As a shared
# library, fmt would need the system's.
string(APPEND CMAKE_CXX_FLAGS_INIT " -DFMT_HEADER_ONLY -include ${CMAKE_CURRENT_LIST_DIR}/old_glibc.h")
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-static-libstdc++ -Wl,--exclude-libs,ALL,--as-needed,--gc-sections")
endforeach()
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT "-pthread -ldl -lrt")
set(CYCLECAST_LIBSTDCXX_LICENCES
  /usr/share/common-licenses/GPL-3 ${work}/tools/share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION)
