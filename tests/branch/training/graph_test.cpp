#include <set>

#include "learn/classifiers/graph.h"
#include "support/files.h"
#include "support/stored_file.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

TEST(ProgramGraph, IsStillWrittenAsVersion1Was) {
  const std::string samples = SOURCE_DIR "/tests/branch/training/formats/";
  const Json stored = Json::parse(read_file(samples + "v1-graph.json"));
  const Json graph = Json::parse(shell("cyclecast branches graph " + samples + "graph.ll").out);
  for (const char* member : {"format", "version", "nodes", "edges"})
    EXPECT_EQ(graph.at(member), stored.at(member)) << member;
}

TEST(ProgramGraph, HasTheEdgesOfProgramlAndNoName) {
  const Scratch scratch;
  const std::string file = scratch.write("f.ll", R"(
      declare void @other(i8)
      define i32 @f(i32 %secret) {
        %small = icmp slt i32 %secret, 7
        br i1 %small, label %yes, label %no
      yes:
        call void @other(i8 1)
        unreachable
      no:
        ret i32 7
      })");
  const Json graph = Json::parse(shell("cyclecast branches graph " + file).out);
  const auto name = [&](const Json& id) {
    const Json& node = graph["nodes"][id.get<int>()];
    return (node["kind"] == "constant" ? "=" : "") + node["token"].get<std::string>();
  };
  std::multiset<std::string> edges;
  for (const Json& edge : graph["edges"])
    edges.insert(fmt::format("{} {} {} {}", edge["flow"].get<std::string>(), name(edge["source"]),
                             name(edge["target"]), edge["position"].get<int>()));
  EXPECT_EQ(edges, (std::multiset<std::string>{
                       "control icmp br 0", "control br call 0", "control br ret 1",
                       "control call unreachable 0", "data i32 icmp 0", "data =i32 icmp 1",
                       "data icmp i1 0", "data i1 br 0", "data =i8 call 0", "data =i32 ret 0",
                       "call <external> icmp 0", "call ret <external> 0",
                       "call <external> <declared> 0", "call <declared> <external> 0",
                       "call call <declared> 0", "call <declared> call 0"}));
  EXPECT_EQ(graph["nodes"].size(), 11);
  EXPECT_THAT(graph.dump(), Not(HasSubstr("secret")));
  EXPECT_THAT(shell("cyclecast branches graph --dot " + file + " | dot -Tplain").out,
              HasSubstr("icmp"));
}

TEST(Neighbourhood, OrdersNodesByTheirDistance) {
  // Each node of a chain hears the next.
  const learn::Graph chain{.tokens = {10, 11, 12, 13, 14},
                           .starts = {0, 1, 2, 3, 4, 4},
                           .sources = {1, 2, 3, 4},
                           .labels = {5, 6, 7, 8}};
  const learn::Neighbourhood near = neighbourhood(chain, std::array{1U}, 2);
  using ::testing::ElementsAre;
  EXPECT_THAT(near.graph.tokens, ElementsAre(11, 12, 13));
  EXPECT_THAT(near.graph.sources, ElementsAre(1, 2));
  EXPECT_THAT(near.graph.labels, ElementsAre(6, 7));
  EXPECT_THAT(near.within, ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace cyclecast::testing
