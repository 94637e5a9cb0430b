;// Indexes and searches `data`, a table of named records that is put before this script.
var records = data[Object.keys(data)[0]].slice(0, 2500);

function Trie() { this.children = {}; this.count = 0; }
Trie.prototype.add = function (word) {
  var node = this;
  for (var i = 0; i < word.length && i < 12; i++) {
    var letter = word.charAt(i);
    node = node.children[letter] || (node.children[letter] = new Trie());
    node.count++;
  }
};
Trie.prototype.common = function (prefix, found) {
  if (prefix.length > 2 && this.count >= 6) found.push(prefix + ":" + this.count);
  for (var letter in this.children) this.children[letter].common(prefix + letter, found);
  return found;
};

function distance(a, b) {
  var row = [], i, j;
  for (j = 0; j <= b.length; j++) row[j] = j;
  for (i = 1; i <= a.length; i++) {
    var diagonal = row[0]++;
    for (j = 1; j <= b.length; j++) {
      var best = Math.min(row[j] + 1, row[j - 1] + 1, diagonal + (a[i - 1] === b[j - 1] ? 0 : 1));
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row[b.length];
}

function slug(name) {
  if (/\d/.test(name)) throw new RangeError("a digit in " + name);
  return name.toLowerCase().replace(/\s*\(.*?\)/g, "").split(/[^a-z]+/).filter(Boolean).join("-");
}

var trie = new Trie(), groups = {};
records.forEach(function (record) {
  try {
    record.slug = slug(record.name);
  } catch (error) {
    record.slug = error instanceof RangeError ? encodeURIComponent(error.message) : "";
  }
  trie.add(record.slug);
  if (!groups.hasOwnProperty(record.type)) groups[record.type] = [];
  groups[record.type].push(record.slug);
});
print(trie.common("", []).sort().join(" "));
Object.keys(groups).sort().forEach(function (type) {
  var letters = groups[type].reduce(function (sum, name) { return sum + name.length; }, 0);
  print(type, (letters / groups[type].length).toFixed(2), (letters << 3 & 0xfff).toString(16));
});
var nearest = records.slice(0, 500).map(function (record) {
  return {name: record.name, distance: distance(record.slug, "armenia"), ratio: record.slug.length / 7};
}).sort(function (a, b) { return a.distance - b.distance || a.name.localeCompare(b.name); });
print(JSON.stringify(JSON.parse(JSON.stringify(nearest)).slice(0, 30), null, 2));
