package store

import (
	"strconv"

	"github.com/redis/go-redis/v9"
)

// A collection is a hash of sealed values, KEYS[1], a sorted set of the same ids
// by their expiry in microseconds, KEYS[2], and its backlog, KEYS[3].
func collectionKeys(collection Collection) []string {
	key := ownerKey(collection.Owner, collection.Kind)
	return []string{key, key + ":expiry", key + ":backlog"}
}

// behind is the reply of a script that has done nothing, since a backlog has to be filed first.
const behind = "behind"

// openCollection begins every script but the one that files the backlog.
const openCollection = `
if redis.call('EXISTS', KEYS[3]) == 1 then return '` + behind + `' end
` + sweepCollection

const sweepCollection = `
local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]
repeat
  local expired = redis.call('ZRANGEBYSCORE', KEYS[2], '-inf', now, 'LIMIT', 0, 4000)
  if #expired == 0 then break end
  redis.call('HDEL', KEYS[1], unpack(expired))
  redis.call('ZREMRANGEBYRANK', KEYS[2], 0, #expired - 1)
until #expired < 4000
`

// orderedEntries is how many entries of one write get an expiry of their own.
const orderedEntries = 64

// changeCollection is for scripts that move expiries. They set expiry, after which those
// lie, and width, that of the total's periods. The change of each period is counted.
// Commands take many entries at once, which is several times faster, but Lua's stack is small.
var changeCollection = `
local changes, ordered = {}, ` + strconv.Itoa(orderedEntries) + `
local function count(at, change)
  local period = math.ceil(at / width) * width
  changes[period] = (changes[period] or 0) + change
end
local function callWith(command, key, list, first, last)
  first, last = first or 1, last or #list
  local replies
  for from = first, last, 4000 do
    local reply = redis.call(command, key, unpack(list, from, math.min(from + 3999, last)))
    if from == first then
      replies = reply
    elseif type(reply) == 'table' then
      for i = 1, #reply do replies[from - first + i] = reply[i] end
    end
  end
  return replies or {}
end
-- renew takes pairs of anything and an id, and puts scores in place of the former.
local function renew(scored, last)
  local score
  for i = 1, last, 2 do
    -- A microsecond apart, entries keep their order. Writing a number is slow, so in a long list only the first do.
    if i < 2 * ordered then
      expiry = expiry + 1
      score = string.format('%d', expiry)
    end
    scored[i] = score
  end
  count(expiry, last / 2)
  callWith('ZADD', KEYS[2], scored, 1, last)
end
local function uncount(id)
  local before = redis.call('ZSCORE', KEYS[2], id)
  if before then count(before, -1) end
end
local function finish()
  local last = redis.call('ZRANGE', KEYS[2], -1, -1, 'WITHSCORES')[2]
  if last then
    redis.call('PEXPIREAT', KEYS[1], math.ceil(last / 1000))
    redis.call('PEXPIREAT', KEYS[2], math.ceil(last / 1000))
  end
  local reply = {}
  for period, change in pairs(changes) do
    reply[#reply + 1] = period
    reply[#reply + 1] = change
  end
  return reply
end
`

// readEdge gives the expiry at a rank, or 0.
const readEdge = `
local function edge(at) return tonumber(redis.call('ZRANGE', KEYS[2], at, at, 'WITHSCORES')[2]) or 0 end
`

var extentScript = redis.NewScript(openCollection + readEdge + `return {edge(0), edge(-1)}`)

// fileEntries stores a batch, and makes room past the cap. It spares the scores from first to last.
const fileEntries = joinParts + readEdge + `
local function upTo(score) return redis.call('ZCOUNT', KEYS[2], '-inf', string.format('%d', score)) end
local function evict(from, to)
  if from >= to then return end
  local at = from
  while at < to do
    local score = edge(at)
    local after = math.min(math.max(upTo(math.ceil(score / width) * width), at + 1), to)
    count(score, at - after)
    at = after
  end
  callWith('HDEL', KEYS[1], redis.call('ZRANGE', KEYS[2], from, to - 1))
  redis.call('ZREMRANGEBYRANK', KEYS[2], from, to - 1)
end
local function read(batch)
  local fields, ids = cmsgpack.unpack(batch), {}
  for i = 1, #fields / 2 do ids[i] = fields[2 * i - 1] end
  return fields, callWith('HMGET', KEYS[1], ids)
end
local function file(batch, joins, cap, first, last)
  local fields, present = read(batch)
  for i = 1, #present do
    if present[i] then
      uncount(fields[2 * i - 1])
      if joins == '1' then fields[2 * i] = combine(fields[2 * i], present[i]) end
    end
  end
  -- Redis checks its memory only until a script's first write, so that must be one that grows.
  callWith('HSET', KEYS[1], fields)
  table.insert(fields, 1, 0)
  renew(fields, #fields - 1)
  local held = redis.call('ZCARD', KEYS[2])
  if held > cap then
    local before, after = upTo(first - 1), upTo(last)
    evict(after, math.min(after + held - cap - before, held))
    evict(0, math.min(held - cap, before))
  end
end
`

// beginChange takes the entries' life and the width.
var beginChange = openCollection + `
local expiry, width = now + tonumber(ARGV[1]), tonumber(ARGV[2])
` + changeCollection

// putEntries goes on with the owner's cap, the room left in the total, the stretch that is relied on, whether
// parts are joined, the total's name, the count of entries, and their batches. It returns nil when there is no
// room. Otherwise it returns whether that stretch is intact, the stretch written, and pairs of a period and
// its change in count.
var putEntries = fileEntries + `
local cap, since, size, first = tonumber(ARGV[3]), tonumber(ARGV[5]), tonumber(ARGV[9]), expiry + 1
local complete = since == 0 or edge(-1) >= tonumber(ARGV[6])
local function isIntact(front) return since == 0 or complete and edge(front) <= since end
local held, room = redis.call('ZCARD', KEYS[2]), tonumber(ARGV[4])
if math.min(size, cap - held) > room then
  local fresh = size
  for i = 10, #ARGV do
    local _, present = read(ARGV[i])
    for j = 1, #present do fresh = fresh - (present[j] and 1 or 0) end
  end
  if fresh > room then return false end
end
if size <= ` + strconv.Itoa(filedAtOnce) + ` then
  file(ARGV[10], ARGV[7], cap, first, expiry + math.min(size, ordered))
  return {isIntact(0) and 1 or 0, first, expiry, unpack(finish())}
end

-- Which entries are new is not yet known, so all are taken to need room.
local excess, last = math.max(held + size - cap, 0), expiry + ordered * (#ARGV - 9)
if since ~= 0 and (excess >= held or not isIntact(excess)) then return {0, 0, 0} end
callWith('RPUSH', KEYS[3], ARGV, 10)
redis.call('RPUSH', KEYS[3], string.format('%d %d %d %d %s %s', first, last, width, cap, ARGV[7], ARGV[8]))
redis.call('PEXPIREAT', KEYS[3], math.ceil(last / 1000))
return {1, first, last - ordered + 1}
`

var putScript = redis.NewScript(beginChange + putEntries)

// addScript returns a list of one when the id is taken. The same value is its own retry.
var addScript = redis.NewScript(beginChange + `
local entry = cmsgpack.unpack(ARGV[10])
local earlier = redis.call('HGET', KEYS[1], entry[1])
if earlier and earlier ~= entry[2] then return {0} end
` + putEntries)

// fileScript files a backlog's first batch. It returns how many are left, the total's name, and the changes.
// Its first write frees memory, so it also works in a Redis that has none left.
var fileScript = redis.NewScript(sweepCollection + `
local terms = redis.call('LINDEX', KEYS[3], -1)
if not terms then return {0, ''} end
local first, last, width, cap, joins, total = string.match(terms, '^(%d+) (%d+) (%d+) (%d+) (%d) (.*)$')
local expiry
` + changeCollection + fileEntries + `
local batch, left = redis.call('LPOP', KEYS[3]), redis.call('LLEN', KEYS[3]) - 1
if left == 0 then redis.call('DEL', KEYS[3]) end
expiry, width = last - ordered * (left + 1), tonumber(width)
file(batch, joins, tonumber(cap), tonumber(first), tonumber(last))
return {left, total, unpack(finish())}
`)

// renewScript goes on with ids, and returns their values and then the changes.
var renewScript = redis.NewScript(beginChange + fillersOfParts + `
local ids, found, values = {}, {}, {}
for i = 3, #ARGV do ids[i - 2] = ARGV[i] end
for i, value in ipairs(callWith('HMGET', KEYS[1], ids)) do
  values[i] = value or ''
  if value then
    found[#found + 1] = ids[i]
    appendFillers(found, ids[i], value)
  end
end
-- A Redis that is out of memory can still be read.
local scored = {}
for i, id in ipairs(found) do
  uncount(id)
  scored[2 * i - 1], scored[2 * i] = 0, id
end
if not pcall(renew, scored, #scored) then changes = {} end
for _, number in ipairs(finish()) do values[#values + 1] = number end
return values
`)

// takeScript moves an entry to a receipt, KEYS[4], which lives ARGV[2] milliseconds. A retry
// finds the receipt, and so neither loses the value nor takes a newer one under the same id.
// The entry stays in the total, which is approximate, until it would have expired.
var takeScript = redis.NewScript(openCollection + `
local value = redis.call('GET', KEYS[4])
if value then return {value} end
value = redis.call('HGET', KEYS[1], ARGV[1])
if not value then return {} end
redis.call('HDEL', KEYS[1], ARGV[1])
redis.call('ZREM', KEYS[2], ARGV[1])
redis.call('SET', KEYS[4], value, 'PX', ARGV[2])
return {value}
`)

// admitScript takes an id, its life and the limit, and returns the wait. Times are in microseconds.
var admitScript = redis.NewScript(openCollection + `
if redis.call('ZSCORE', KEYS[2], ARGV[1]) then return 0 end
local excess = redis.call('ZCARD', KEYS[2]) - ARGV[3]
if excess >= 0 then return redis.call('ZRANGE', KEYS[2], excess, excess, 'WITHSCORES')[2] - now end
local expiry = now + ARGV[2]
redis.call('HSET', KEYS[1], ARGV[1], 1)
redis.call('ZADD', KEYS[2], expiry, ARGV[1])
redis.call('PEXPIREAT', KEYS[1], math.ceil(expiry / 1000))
redis.call('PEXPIREAT', KEYS[2], math.ceil(expiry / 1000))
return 0
`)

var getScript = redis.NewScript(openCollection + `
local reply = {}
for i, id in ipairs(ARGV) do reply[i] = redis.call('HGET', KEYS[1], id) or '' end
return reply
`)

var listScript = redis.NewScript(openCollection + `
local reply = {}
for _, id in ipairs(redis.call('ZRANGE', KEYS[2], 0, -1)) do
  reply[#reply + 1] = id
  reply[#reply + 1] = redis.call('HGET', KEYS[1], id) or ''
end
return reply
`)
