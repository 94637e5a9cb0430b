-- Counts words, totals orders, and finds ladders between words.
local folder = arg[1]

local function ranked(counts, limit)
  local keys = {}
  for key in pairs(counts) do keys[#keys + 1] = key end
  table.sort(keys, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)
  return coroutine.wrap(function()
    for i = 1, math.min(limit, #keys) do coroutine.yield(keys[i], counts[keys[i]]) end
  end)
end

local counts = setmetatable({}, {__index = function() return 0 end})
for line in io.lines(folder .. "/text") do
  for word in line:gsub("%u<(.-)>", "%1"):lower():gmatch("%a[%w_]+") do counts[word] = counts[word] + 1 end
end
for word, count in ranked(counts, 40) do print(("%-16s %6d %s"):format(word, count, ("#"):rep(count // 200))) end

local Order = {}
Order.__index = Order
function Order.parse(line)
  local item, amount, price, state = line:match(",(item%d+),(%d+),([%d.]+),[^,]*,(.*)$")
  assert(state ~= "returned", "returned")
  return setmetatable({item = item, amount = tonumber(amount), price = tonumber(price)}, Order)
end
function Order:total() return self.amount * self.price end

local totals = {}
for line in io.lines(folder .. "/orders") do
  local ok, order = pcall(Order.parse, line)
  if ok then totals[order.item] = (totals[order.item] or 0) + order:total() end
end
for item, total in ranked(totals, 20) do io.write(item, "\t", math.floor(total), "\t", math.sqrt(total), "\n") end

local buckets, first = {}, nil
local function patterns(word, ...)
  local i = select("#", ...) + 1
  if i > #word then return {...} end
  return patterns(word, word:sub(1, i - 1) .. "_" .. word:sub(i + 1), ...)
end
for word in io.lines(folder .. "/words") do
  if #word == 4 then
    if word:byte() <= 99 then first = word end
    for _, key in ipairs(patterns(word)) do
      buckets[key] = buckets[key] or {}
      table.insert(buckets[key], word)
    end
  end
end
local queue, path = {first}, {[first] = first}
while #queue > 0 do
  local word = table.remove(queue, 1)
  for _, key in ipairs(patterns(word)) do
    for _, other in ipairs(buckets[key]) do
      if not path[other] then
        path[other] = table.concat({path[word], other}, " ")
        queue[#queue + 1] = other
      end
    end
  end
  print(path[word])
end
