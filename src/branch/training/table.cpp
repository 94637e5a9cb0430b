#include "branch/training/table.h"

#include <algorithm>

#include "support/error.h"

namespace cyclecast::branches {

void select_features(BranchTable& table, std::span<const std::string> names) {
  if (std::ranges::equal(names, table.feature_names)) return;
  std::vector<std::size_t> columns;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(table.feature_names, name);
    if (found == table.feature_names.end())
      fail("the data lacks the feature '{}'; extract it again with `branches features`", name);
    columns.push_back(found - table.feature_names.begin());
  }
  std::vector<std::uint8_t> values;
  values.reserve(table.records.size() * columns.size());
  for (std::size_t record = 0; record < table.records.size(); ++record)
    for (const std::size_t column : columns) values.push_back(table.features(record)[column]);
  table.values = std::move(values);
  table.feature_names.assign(names.begin(), names.end());
}

void append(BranchTable& table, BranchTable more) {
  for (BranchRecord& record : more.records) {
    record.program += table.programs.size();
    table.records.push_back(std::move(record));
  }
  table.programs.insert(table.programs.end(), more.programs.begin(), more.programs.end());
  table.values.insert(table.values.end(), more.values.begin(), more.values.end());
}

void keep_records(BranchTable& table, const std::function<bool(const BranchRecord&)>& wanted) {
  std::vector<BranchRecord> records;
  std::vector<std::uint8_t> values;
  for (std::size_t i = 0; i < table.records.size(); ++i) {
    if (!wanted(table.records[i])) continue;
    records.push_back(std::move(table.records[i]));
    values.insert(values.end(), table.features(i).begin(), table.features(i).end());
  }
  table.records = std::move(records);
  table.values = std::move(values);
}

BranchTable subset(const BranchTable& table, const std::vector<bool>& programs) {
  BranchTable part = table;
  keep_records(part, [&](const BranchRecord& record) { return programs[record.program]; });
  part.programs.clear();
  std::vector<std::uint32_t> numbers;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    numbers.push_back(part.programs.size());
    if (programs[i]) part.programs.push_back(table.programs[i]);
  }
  for (BranchRecord& record : part.records) record.program = numbers[record.program];
  return part;
}

std::size_t branch_count(const BranchTable& table) {
  return std::ranges::count_if(table.records, &BranchRecord::is_branch);
}

std::vector<std::size_t> program_sizes(const BranchTable& table) {
  std::vector<std::size_t> sizes(table.programs.size());
  for (const BranchRecord& record : table.records) sizes[record.program] += record.is_branch();
  return sizes;
}

bool has_both_classes(const BranchTable& table) {
  bool left = false, right = false;
  for (const BranchRecord& record : table.records) {
    left |= record.is_branch() && record.left_share() >= 0.5;
    right |= record.is_branch() && record.left_share() <= 0.5;
  }
  return left && right;
}

}  // namespace cyclecast::branches
