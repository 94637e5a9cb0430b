// Indexes the words of standard input in several kinds of container.
#include <boost/algorithm/string.hpp>
#include <boost/circular_buffer.hpp>
#include <boost/container/flat_set.hpp>
#include <boost/container/map.hpp>
#include <boost/heap/fibonacci_heap.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <iostream>

int main() {
  boost::unordered_flat_map<std::string, int> counts;
  boost::container::map<std::string, std::string> follows;
  boost::container::flat_set<std::size_t> lengths;
  boost::circular_buffer<std::string> recent(4);
  for (std::string line; std::getline(std::cin, line);) {
    lengths.insert(boost::trim_copy(line).size());
    std::vector<std::string> words;
    for (const std::string& word : boost::split(words, line, boost::is_any_of(" ,.;<>"))) {
      recent.push_back(boost::to_lower_copy(word));
      if (++counts[recent.back()] > 9) follows.erase(recent.back());
      follows[recent.front()] = word;
    }
  }
  boost::heap::fibonacci_heap<std::pair<int, std::string>> heap;
  for (const auto& [word, count] : counts) heap.emplace(count, word);
  for (; !heap.empty(); heap.pop()) std::cout << heap.top().second << '\n';
  std::cout << follows.size() << ' ' << lengths.size() << '\n';
}
