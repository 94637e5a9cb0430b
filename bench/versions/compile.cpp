#include "versions/compile.h"

#include <dlfcn.h>

#include "support/fields.h"
#include "support/folders.h"
#include "support/process/process.h"
#include "support/process/temporary_folder.h"

namespace cyclecast::bench {
namespace {

constexpr std::string_view recipes[] = {
    "clang-22 -O2 -march=x86-64-v3",
    "clang-22 -O2 -march=x86-64-v3 -DSTYLE=1 -fno-slp-vectorize",
    "clang-22 -O2 -march=x86-64-v3 -DSTYLE=2 -mtune=znver3",
    "clang-22 -O2 -march=x86-64-v2",
    "clang-22 -O2 -march=x86-64-v2 -DSTYLE=1 -fno-slp-vectorize -mtune=slm",
    "clang-22 -Os -march=x86-64-v3 -DSTYLE=1 -fno-omit-frame-pointer",
    "clang-22 -O3 -march=x86-64-v3 -DSTYLE=1 -ffast-math -mtune=alderlake",
    "clang-22 -O2 -march=x86-64-v3 -mno-fma -mprefer-vector-width=128 -mllvm -enable-misched=0",
    "clang-22 -O2 -march=x86-64-v3 -DSTYLE=1 -mllvm -misched=ilpmax",
    "clang-22 -O2 -march=x86-64-v3 -DSTYLE=2 -mllvm -regalloc=basic",
    "clang-22 -O2 -march=x86-64-v4 -DSTYLE=2",
    "clang-22 -O3 -march=x86-64-v4 -DSTYLE=1 -ffast-math -mprefer-vector-width=512",
    "gcc -O2 -march=x86-64-v3",
    "gcc -O2 -march=x86-64-v3 -DSTYLE=1 -fno-tree-vectorize",
    "gcc -O2 -march=x86-64-v3 -DSTYLE=2 -fschedule-insns -fsched-pressure",
    "gcc -O2 -march=x86-64-v2 -fno-tree-vectorize",
    "gcc -O3 -march=x86-64-v2 -DSTYLE=1 -mtune=znver2",
    "gcc -O1 -march=x86-64-v3 -DSTYLE=2",
    "gcc -O3 -march=x86-64-v3 -ffast-math -mtune=skylake -frename-registers",
    "gcc -O2 -march=x86-64-v3 -fschedule-insns -fno-tree-vectorize -mno-fma",
    "gcc -O2 -march=x86-64-v3 -DSTYLE=2 -ffixed-r14 -ffixed-r15 -ffixed-xmm14 -ffixed-xmm15",
    "gcc -O3 -march=x86-64-v4 -DSTYLE=1 -mprefer-vector-width=512",
};

constexpr std::string_view common_flags =
    "-shared -fPIC -nostdlib -w -maes -mpclmul -madx -fwrapv -fno-strict-aliasing -fno-math-errno "
    "-fno-stack-protector -fcf-protection=none -I" KERNELS_FOLDER " -x c - -o";

}  // namespace

std::vector<std::vector<Build>> compile_kernels(std::span<const std::string> kernels) {
  std::string source;
  for (const std::filesystem::path& file : files_in(KERNELS_FOLDER, ".c"))
    source += fmt::format("#include \"{}\"\n", file.filename().string());
  const TemporaryFolder folder;
  const std::string library_path = folder.path() / "kernels.so";
  std::vector<std::vector<Build>> builds(kernels.size());
  for (const std::string_view recipe : recipes) {
    if (recipe.find("x86-64-v4") != recipe.npos && !__builtin_cpu_supports("avx512vl")) continue;
    inform("{}\n", recipe);
    Command command{.input = source};
    for (std::string_view words : {recipe, common_flags})
      while (!words.empty()) command.arguments.emplace_back(take_field(words, ' '));
    command.arguments.push_back(library_path);
    output_of(command);

    void* library = dlopen(library_path.c_str(), RTLD_LAZY);
    if (!library) fail("cannot load what {} built: {}", recipe, dlerror());
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      const auto* start = static_cast<const std::uint8_t*>(dlsym(library, kernels[i].c_str()));
      if (!start) fail("there is no kernel {}", kernels[i]);
      if (std::optional<Function> function = copy_function(start))
        builds[i].push_back({std::string(recipe), std::move(*function)});
    }
    dlclose(library);
  }
  return builds;
}

}  // namespace cyclecast::bench
