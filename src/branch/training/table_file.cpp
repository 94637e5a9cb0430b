// One zstd frame that holds a JSON header, a zero byte, and then column after column.
#include <zstd.h>

#include <cstring>
#include <map>
#include <memory>

#include "branch/features.h"
#include "branch/training/table.h"
#include "support/files.h"
#include "support/stored_file.h"

namespace cyclecast::branches {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Program, name, family, package, area, language, instructions,
                                   branches, inputs)

namespace {

constexpr StoredFormat table_format{"cyclecast-branch-table", 2};
constexpr std::size_t largest_table = std::size_t{1} << 32;

template <class Visit>
void for_each_label(Visit visit) {
  visit("program", &BranchRecord::program);
  visit("left_count", &BranchRecord::left_count);
  visit("right_count", &BranchRecord::right_count);
  visit("llvm_probability", &BranchRecord::llvm_probability);
  visit("hinted", &BranchRecord::hinted);
  visit("hard", &BranchRecord::hard);
  visit("site_class", &BranchRecord::site_class);
}

std::string compress(const std::string& plain) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  constexpr int level = 12;  // A table is written rarely and may be committed, so size comes first.
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(plain.size()), 0);
  packed.resize(
      ZSTD_compress2(context.get(), packed.data(), packed.size(), plain.data(), plain.size()));
  return packed;
}

std::string decompress(const std::string& packed, const std::string& path) {
  const std::size_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  // A damaged size must not be given its memory. No block of zstd's shrinks by more than this.
  constexpr std::size_t best_ratio = ZSTD_BLOCKSIZE_MAX / 4;
  if (size > std::min(largest_table, best_ratio * packed.size()))
    fail("{}: not a {} file, or a damaged one", path, table_format.name);
  std::string plain(size, 0);
  const std::size_t result = ZSTD_decompress(plain.data(), size, packed.data(), packed.size());
  if (ZSTD_isError(result))
    fail("{}: damaged {} file: {}", path, table_format.name, ZSTD_getErrorName(result));
  return plain;
}

BranchTable read_columns(const Json& header, std::string_view data) {
  const std::size_t rows = header.at("rows");
  if (rows > data.size()) fail("it is cut off");
  std::map<std::string, std::string_view> columns;
  for (const auto& [name, bytes] : header.at("columns").items()) {
    const std::size_t size = bytes.get<std::uint8_t>() * rows;
    if (size > data.size()) fail("it is cut off");
    columns[name] = data.substr(0, size);
    data.remove_prefix(size);
  }
  // Version 1 held conditional branches alone, for which these columns are all 0.
  const std::string zeros(rows, 0);
  std::vector<std::string> features = header.at("features");
  if (header.at("version") == 1) {
    columns["site_class"] = zeros;
    for (const std::string& name : branch::feature_names())
      if (name.starts_with(branch::choice_prefix) && columns.emplace(name, zeros).second)
        features.push_back(name);
  }
  const auto column = [&](const std::string& name, std::size_t bytes) {
    if (columns[name].size() != rows * bytes) fail("the column '{}' is missing", name);
    return columns[name].data();
  };

  BranchTable table{.feature_names = features, .programs = nlohmann::json(header.at("programs"))};
  for_each_label([&]<class Value>(const char* name, Value BranchRecord::* member) {
    const char* stored = column(name, sizeof(Value));
    table.records.resize(rows);
    for (std::size_t i = 0; i < rows; ++i)
      std::memcpy(&(table.records[i].*member), stored + i * sizeof(Value), sizeof(Value));
  });
  for (const BranchRecord& record : table.records)
    if (record.program >= table.programs.size()) fail("a row belongs to no program");
  const std::size_t width = table.feature_names.size();
  table.values.resize(rows * width);
  for (std::size_t feature = 0; feature < width; ++feature) {
    const char* stored = column(table.feature_names[feature], 1);
    for (std::size_t i = 0; i < rows; ++i) table.values[i * width + feature] = stored[i];
  }
  return table;
}

}  // namespace

std::string table_bytes(const BranchTable& table) {
  Json header = {{"rows", table.records.size()},
                 {"programs", nlohmann::json(table.programs)},
                 {"features", table.feature_names}};
  std::string data;
  for_each_label([&]<class Value>(const char* name, Value BranchRecord::* member) {
    header["columns"][name] = sizeof(Value);
    for (const BranchRecord& record : table.records)
      data.append(reinterpret_cast<const char*>(&(record.*member)), sizeof(Value));
  });
  for (std::size_t feature = 0; feature < table.feature_names.size(); ++feature) {
    header["columns"][table.feature_names[feature]] = 1;
    for (std::size_t i = 0; i < table.records.size(); ++i) data += table.features(i)[feature];
  }
  return compress(stored_text(table_format, header) + '\0' + data);
}

bool is_table_file(const std::string& path) {
  try {
    read_table(path);
    return true;
  } catch (const Failure&) {
    return false;
  }
}

BranchTable read_table(const std::string& path) {
  const std::string plain = decompress(read_file(path), path);
  const std::string_view header = plain.c_str();
  return read_stored(table_format, header, path, [&](const Json& parsed) {
    if (header.size() == plain.size()) fail("it is cut off");
    return read_columns(parsed, std::string_view(plain).substr(header.size() + 1));
  });
}

}  // namespace cyclecast::branches
