// The plugin in real builds: with linkers, compiler caches and CMake.
#include "branch/running.h"

namespace cyclecast::testing {
namespace {

TEST(PluginBuild, GivesTheLinkerNoWeightsToOrderFunctionsBy) {
  const std::string sections = run("clang-22 -O2 $F -S -o - tests/cases/builds/link-order/order.c");
  EXPECT_THAT(sections, HasSubstr("caller:"));
  EXPECT_THAT(sections, Not(HasSubstr(".cg_profile")));
}

TEST(PluginBuild, TheLinksOptimizerSeesNoCountOfCalls) {
  for (const char* kind : {"thin", "full"}) {
    const std::string symbols = run(fmt::format(R"sh(cd tests/cases/builds
        C="clang-22 -O2 -flto={} $(cyclecast flags --lto)"
        $C -S -emit-llvm -o - lto/loops.c | grep -c function_entry_count || true
        $C -fprofile-sample-use=one-profiled/hot.prof -c one-profiled/hot.c -o $T/a.o
        $C -c one-profiled/pred.c -o $T/b.o
        $C -fuse-ld=lld -shared -Wl,-z,keep-text-section-prefix $T/?.o -o $T/a.so
        objdump -t $T/a.so | awk '/ F .text.hot/ {{ print $NF }}')sh",
                                                kind));
    EXPECT_EQ(symbols, "0\nhot\n") << kind;
  }
}

TEST(PluginBuild, NeedsNoTypeInformationFromLlvm) {
  const std::string imports = run("nm -Du " BINARY_DIR "/lib/cyclecast-llvm22.so");
  EXPECT_THAT(imports, HasSubstr("_ZN4llvm"));
  EXPECT_THAT(imports, Not(HasSubstr("_ZTIN4llvm")));
}

TEST(PluginBuild, CcacheKeepsNoObjectOfAnotherModel) {
  EXPECT_EQ(run(R"(export CCACHE_DIR=$T/cache; cp models/branches.model $T/model
      compile() { ccache clang-22 -O2 $(cyclecast flags --model $T/model) -c -o $T/a.o \
                  tests/branch/samples/skewed.c 2>/dev/null && echo made || echo refused; }
      compile; echo damaged >$T/model; compile)"),
            "made\nrefused\n");
}

TEST(PluginBuild, ACachedObjectCollectsIntoAFolderThatWasRemoved) {
  EXPECT_EQ(run(R"(export CCACHE_DIR=$T/cache
      for round in 1 2; do
        rm -rf $T/deep
        ccache clang-22 -O2 $(cyclecast flags --collect $T/deep/counts) -c -o $T/a.o tests/cases/branch_switch.c
        clang-22 $T/a.o -o $T/a; $T/a >/dev/null; md5sum $T/deep/counts/* >$T/files$round
      done
      cmp $T/files1 $T/files2; wc -l <$T/files2; ccache --print-stats | grep '^direct_cache_hit')"),
            "2\ndirect_cache_hit\t1\n");
}

TEST(PluginBuild, AnEmptyFileOfCountsIsSkipped) {
  EXPECT_THAT(run(R"(C="clang-22 -O2 -Rpass=cyclecast -o $T/a tests/cases/branch_switch.c"
      $C $(cyclecast flags --collect $T/counts); $T/a >/dev/null
      for file in $T/counts/*.bc; do : >${file%.bc}.full-disk.counts; done
      CYCLECAST_COUNTS=$T/counts CYCLECAST_SOURCES=all=counts $C $F 2>&1)"),
              ::testing::AllOf(HasSubstr("full-disk.counts: it is empty, and is skipped"),
                               HasSubstr("case 0 likeliest, with probability 33.3%")));
}

TEST(PluginBuild, CMakeTakesTheOptionsAndRebuildsForANewModel) {
  const std::string output = run(R"(mkdir -p $T/lib/cmake/cyclecast; P=$T/lib/cmake/cyclecast
      cp packaging/cyclecast-config.cmake $P; touch $P/cyclecast-targets.cmake
      cp )" BINARY_DIR R"(/lib/cyclecast-llvm22.so $T/lib
      cp models/branches.model "$T/my model"; cp tests/cases/branch_switch.c $T/a.c; cd $T
      echo 'cmake_minimum_required(VERSION 3.25)
        project(user C)
        find_package(cyclecast REQUIRED)
        add_executable(predicted a.c)
        add_executable(counting a.c)
        cyclecast_predict_branches(predicted MODEL "my model" LARGE ESTIMATE)
        cyclecast_predict_branches(counting COLLECT counts)' >CMakeLists.txt
      CC=clang-22 cmake -B build -G Ninja -Dcyclecast_DIR=$P -DCMAKE_BUILD_TYPE=Release >/dev/null
      ninja -C build >/dev/null; build/counting >/dev/null; ls build/counts
      ninja -C build -t commands predicted
      cyclecast estimate --mcpu haswell build/predicted
      echo damaged >"my model"; ninja -C build || true)");
  EXPECT_THAT(output, HasSubstr(".counts"));
  EXPECT_THAT(output, HasSubstr("-cyclecast-large"));
  EXPECT_THAT(output, HasSubstr("with frequencies from the plugin's predictions"));
  EXPECT_THAT(output, HasSubstr("not a cyclecast branch model"));
}

}  // namespace
}  // namespace cyclecast::testing
