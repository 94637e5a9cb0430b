// Stores the orders on standard input, cancels some, and lists them after reopening the store.
#include <leveldb/db.h>
#include <leveldb/filter_policy.h>
#include <leveldb/write_batch.h>

#include <iostream>

int main() {
  leveldb::Options options;
  options.create_if_missing = true;
  options.write_buffer_size = 1 << 17;
  options.filter_policy = leveldb::NewBloomFilterPolicy(10);
  leveldb::DB* store;
  if (!leveldb::DB::Open(options, "store.db", &store).ok()) return 1;
  for (std::string line, earlier; std::getline(std::cin, line);) {
    const std::string key = line.substr(line.find(',') + 1, 26);
    leveldb::WriteBatch batch;
    batch.Put(key, store->Get({}, key, &earlier).ok() ? earlier.substr(0, 200) + line : line);
    if (line.find("returned") != std::string::npos) batch.Delete(key);
    if (!store->Write({}, &batch).ok()) return 1;
  }
  delete store;
  if (!leveldb::DB::Open(options, "store.db", &store).ok()) return 1;
  leveldb::Iterator* entry = store->NewIterator({});
  for (entry->SeekToFirst(); entry->Valid(); entry->Next())
    std::cout << entry->value().ToString() << '\n';
  delete entry;
  delete store;
}
