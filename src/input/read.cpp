#include "input/read.h"

#include "input/hex_text.h"
#include "input/instruction.h"
#include "support/error.h"

namespace cyclecast::input {

const std::map<std::string, Format>& format_names() {
  static const std::map<std::string, Format> names = {{"hex", Format::hex}};
  return names;
}

std::string Source::name() const { return hex ? "--hex" : name_of_file(path); }

void for_each_region(const Source& source, const std::function<void(Region&&)>& take) {
  if (!source.hex && source.path.empty()) throw UsageFailure("give a FILE, - or --hex");
  const std::string name = source.name();
  const std::string plain =
      plain_characters(source.hex ? *source.hex : to_utf8(InputFile(source.path).contents(), name));
  Bytes bytes = read_hex(split_lines(plain, name));
  if (bytes.empty()) fail("{}: no instructions", name);
  if (const std::size_t valid = valid_length(bytes); valid < bytes.size())
    fail("{}: byte offset {}: {}", name, valid, why_undecodable(ByteView(bytes).subspan(valid)));
  take({"block", std::move(bytes)});
}

std::vector<Region> read_regions(const Source& source) {
  std::vector<Region> regions;
  for_each_region(source, [&](Region&& region) { regions.push_back(std::move(region)); });
  return regions;
}

}  // namespace cyclecast::input
