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
  Json graph = Json::parse(shell("cyclecast branches graph " + samples + "graph.ll").out);
  for (Json& node : graph["nodes"]) node.erase("text");  // This member came later.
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

TEST(ProgramGraph, AnInstructionsTextKeepsTypesAndPredicatesButNoNameOrLiteral) {
  const Scratch scratch;
  const std::string file = scratch.write("f.ll", R"(
      %struct.secret = type { i32, ptr }
      @table = global [4 x i32] zeroinitializer
      declare i32 @printf(ptr, ...)
      define double @f(ptr %list, i64 %count) {
        %field = getelementptr inbounds %struct.secret, ptr %list, i64 0, i32 1
        %next = load ptr, ptr %field
        %last = icmp eq ptr %next, null
        %few = icmp ult i64 %count, 7
        %both = select i1 %last, i1 %few, i1 false
        %real = sitofp i64 %count to double
        %printed = call i32 (ptr, ...) @printf(ptr @table, double 1.5)
        br i1 %both, label %end, label %end
      end:
        ret double %real
      })");
  const Json graph = Json::parse(shell("cyclecast branches graph " + file).out);
  std::vector<std::string> texts;
  for (const Json& node : graph["nodes"])
    if (node["kind"] == "instruction") texts.push_back(node["text"]);
  EXPECT_THAT(texts, ::testing::ElementsAre(
                         "getelementptr struct ptr (ptr %, i64 #, i32 #)", "load ptr (ptr %)",
                         "icmp eq i1 (ptr %, ptr null)", "icmp ult i1 (i64 %, i64 #)",
                         "select i1 (i1 %, i1 %, i1 false)", "sitofp double (i64 %)",
                         "call i32 (ptr @, double #, ptr @)", "br void (i1 %, label %, label %)",
                         "ret void (double %)"));
}

TEST(Neighbourhood, OrdersNodesByTheirDistance) {
  // Each node of a chain receives from the next.
  const learn::Graph chain{
      .starts = {0, 1, 2, 3, 4, 4}, .sources = {1, 2, 3, 4}, .labels = {5, 6, 7, 8}};
  const learn::NodeOf seeds[] = {{0, 1}, {1, 3}};
  const learn::Neighbourhood near = neighbourhood(std::array{&chain, &chain}, seeds, 2);
  using ::testing::ElementsAre;
  using ::testing::FieldsAre;
  EXPECT_THAT(near.originals, ElementsAre(FieldsAre(0, 1), FieldsAre(1, 3), FieldsAre(0, 2),
                                          FieldsAre(1, 4), FieldsAre(0, 3)));
  EXPECT_THAT(near.graph.sources, ElementsAre(2, 3, 4));
  EXPECT_THAT(near.graph.labels, ElementsAre(6, 8, 7));
  EXPECT_THAT(near.within, ElementsAre(2, 4, 5));
}

}  // namespace
}  // namespace cyclecast::testing
