#include <fmt/core.h>

#include "program/input/tables/batch.h"
#include "program/input/tables/labelled.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

using ::testing::ElementsAre;
using namespace std::string_literals;

/// Each row as LINE:HEX, or LINE!REASON.
std::vector<std::string> batch(std::string_view contents) {
  const Scratch scratch;
  input::TableReader reader(scratch.write("batch.csv", contents));
  std::vector<std::string> found;
  for (input::TableChunk chunk; reader.next(chunk);)
    for (input::BatchRows rows(chunk); const input::BatchRow* row = rows.next();)
      found.push_back(row->error.empty() ? fmt::format("{}:{}", row->line, to_hex(row->bytes))
                                         : fmt::format("{}!{}", row->line, row->error));
  return found;
}

input::LabelledBlocks labelled(std::string_view contents, double scale = 1) {
  const Scratch scratch;
  return input::read_labelled_blocks(scratch.write("data.csv", contents), scale);
}

TEST(Batch, ReadsTablesAsSpreadsheetsSaveThem) {
  for (const std::string& table : {
           "hex\n4801d8\n90"s,
           "\n4801D8,1.5\n90,2\n"s,
           "\xef\xbb\xbfHex;Cycles\r\n4801d8;1,5\r\n90;2\r\n;;\r\n"s,
           "name\tHEX \nadd, 64 bits\t48 01 d8\nnop\t90\n"s,
           "\"hex\",\"note\"\n\"4801d8\",\"a \"\"b\"\", c\"\n\"90\",\"\"\n"s,
           "block,cycles\r'4801d8,1\r=\"90\",1\r"s,
           "# made by a script\n0x48,0x01,0xd8\n\\x90\n"s,
           "\xff\xfeh\0e\0x\0\n\0"
           "4\0008\0000\0001\0d\0008\0\n\0009\0000\0"s,
       })
    EXPECT_THAT(batch(table), ElementsAre("2:4801d8", "3:90")) << table;
  EXPECT_THAT(batch("sep=;\nBlocks of March;\n\nid;hex\n1;90\n"), ElementsAre("5:90"));
  EXPECT_THAT(batch("90,\"two\nlines\"\nc3\n"), ElementsAre("1:90", "3:c3"));
}

TEST(Batch, ABadRowHasAReasonAndSpoilsNoOther) {
  EXPECT_THAT(
      batch("zz\n\"90x\n\"c3\"\n901\n,5\n4.80E+11\n90\n"),
      ElementsAre("1!character 1: 'z' is not a hex digit", HasSubstr("2!"), "3:c3",
                  HasSubstr("odd number"), "5!no instructions", HasSubstr("spreadsheet"), "7:90"));
  EXPECT_THAT(batch("90\n" + std::string(input::max_row_size + 200'000, '9') + "\nc3\n"),
              ElementsAre("1:90", HasSubstr("2!the row is longer"), "3:c3"));
}

TEST(Batch, ChunksNeverSplitARow) {
  std::string table = "hex,note\n";
  constexpr int count = 20'000;
  for (int row = 0; row < count; ++row) table += fmt::format("{:06x},\"a\nb\"\n", row);
  const std::vector<std::string> rows = batch(table);
  ASSERT_EQ(rows.size(), count);
  for (int row = 0; row < count; ++row)
    ASSERT_EQ(rows[row], fmt::format("{}:{:06x}", 2 + 2 * row, row));
}

TEST(Labelled, ReadsLabelsCommentsAndSkippedRows) {
  const auto data = labelled("# cpu: znver3\ncycles;hex;error\n150,5;90;\n;0f0b;traps\n# end\n", 2);
  ASSERT_EQ(data.blocks.size(), 1);
  EXPECT_EQ(to_hex(data.blocks[0].bytes), "90");
  EXPECT_EQ(data.blocks[0].cycles, 301);
  EXPECT_EQ(data.skipped, 1);
  EXPECT_THAT(data.comments, ElementsAre("cpu: znver3", "end"));
  EXPECT_EQ(labelled("90,0.25\n").blocks[0].cycles, 0.25);
}

TEST(Labelled, ABadFileNamesTheLine) {
  const auto refusal = [](std::string_view rows) {
    return failure_of([&] { labelled("hex,cycles\n90,1\n"s.append(rows)); });
  };
  EXPECT_THAT(refusal("90,0"), HasSubstr("data.csv:3: the cycles must be positive"));
  EXPECT_THAT(refusal("90,nan"), HasSubstr(":3: the cycles must be positive"));
  EXPECT_THAT(refusal("90,fast"), HasSubstr(":3: the cycles are not a number"));
  EXPECT_THAT(refusal("90"), HasSubstr(":3: the row has no cycles"));
  EXPECT_THAT(refusal("9g,1"), HasSubstr(":3: character 2"));
  EXPECT_THAT(refusal("90,1,5"), HasSubstr(":3: the row has more cells"));
  EXPECT_THAT(refusal("90,\"1,250\""), HasSubstr("ambiguous"));
  EXPECT_THAT(failure_of([] { labelled("hex,cycles\n"); }), HasSubstr("no rows"));
}

}  // namespace
}  // namespace cyclecast::testing
