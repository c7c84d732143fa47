package store

import (
	"strconv"

	"github.com/redis/go-redis/v9"
)

// A collection is a hash of sealed values, KEYS[1], and a sorted set of the same ids
// by their expiry in microseconds, KEYS[2].
func collectionKeys(collection Collection) []string {
	return []string{ownerKey(collection.Owner, collection.Kind), ownerKey(collection.Owner, collection.Kind+":expiry")}
}

// Every script on a collection begins by deleting what has expired.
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

// Scripts that move expiries count the change of each period of the total, which is ARGV[2] wide.
// Commands take many entries at once, which is several times faster, but Lua's stack is small.
var changeCollection = sweepCollection + `
local expiry, width, changes = now + tonumber(ARGV[1]), tonumber(ARGV[2]), {}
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
local function renew(scored, first, last)
  local score
  for i = first, last, 2 do
    -- A microsecond apart, entries keep their order. Writing a number is slow, so in a long list only the first do.
    if i - first < ` + strconv.Itoa(2*orderedEntries) + ` then
      expiry = expiry + 1
      score = string.format('%d', expiry)
    end
    scored[i] = score
  end
  count(expiry, (last - first + 1) / 2)
  callWith('ZADD', KEYS[2], scored, first, last)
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

// putEntries goes on with the owner's cap, the room left in the total, the stretch that is relied on,
// and then ids and values. It returns nil when there is no room. Otherwise it returns whether
// that stretch is intact, the stretch written, and pairs of a period and its change in count.
const putEntries = `
local function edge(at) return tonumber(redis.call('ZRANGE', KEYS[2], at, at, 'WITHSCORES')[2]) or 0 end
local since, first = tonumber(ARGV[5]), expiry + 1
local complete = since == 0 or edge(-1) >= tonumber(ARGV[6])
local function receipt(reply)
  table.insert(reply, 1, expiry)
  table.insert(reply, 1, first)
  table.insert(reply, 1, (since == 0 or complete and edge(0) <= since) and 1 or 0)
  return reply
end
if #ARGV == 6 then return receipt({}) end

local cap, room, ids, fields, size = tonumber(ARGV[3]), tonumber(ARGV[4]), {}, ARGV, (#ARGV - 6) / 2
for i = 1, size do ids[i] = fields[5 + 2 * i] end
local present, held, fresh, own = callWith('HMGET', KEYS[1], ids), redis.call('ZCARD', KEYS[2]), size, {}
for i = 1, size do
  if present[i] then
    fields[6 + 2 * i], own[ids[i]], fresh = combine(fields[6 + 2 * i], present[i]), true, fresh - 1
  end
end
if math.min(fresh, cap - held) > room then return false end

-- Redis checks its memory only until a script's first write, so that must be one that grows.
callWith('HSET', KEYS[1], fields, 7)
local excess = held + fresh - cap
if excess > 0 and fresh == #ids and held > 0 and math.ceil(edge(0) / width) == math.ceil(edge(excess - 1) / width) then
  count(edge(0), -excess)
  callWith('HDEL', KEYS[1], redis.call('ZRANGE', KEYS[2], 0, excess - 1))
  redis.call('ZREMRANGEBYRANK', KEYS[2], 0, excess - 1)
elseif excess > 0 then
  local oldest, dropped = redis.call('ZRANGE', KEYS[2], 0, excess + #ids - fresh - 1, 'WITHSCORES'), {}
  for i = 1, #oldest, 2 do
    if #dropped < excess and not own[oldest[i]] then
      dropped[#dropped + 1] = oldest[i]
      count(oldest[i + 1], -1)
    end
  end
  callWith('HDEL', KEYS[1], dropped)
  callWith('ZREM', KEYS[2], dropped)
end
for id in pairs(own) do uncount(id) end
renew(fields, 6, #fields - 1)
return receipt(finish())
`

const replaceValue = `
local function combine(value) return value end
`

var (
	putScript     = redis.NewScript(changeCollection + replaceValue + putEntries)
	putFromScript = redis.NewScript(changeCollection + joinParts + putEntries)
)

// addScript returns a list of one when the id is taken. The same value is its own retry.
var addScript = redis.NewScript(changeCollection + `
local earlier = redis.call('HGET', KEYS[1], ARGV[7])
if earlier and earlier ~= ARGV[8] then return {0} end
` + replaceValue + putEntries)

// renewScript goes on with ids, and returns their values and then the changes.
var renewScript = redis.NewScript(changeCollection + fillersOfParts + `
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
if not pcall(renew, scored, 1, #scored) then changes = {} end
for _, number in ipairs(finish()) do values[#values + 1] = number end
return values
`)

// takeScript moves an entry to a receipt, KEYS[3], which lives ARGV[2] milliseconds. A retry
// finds the receipt, and so neither loses the value nor takes a newer one under the same id.
// The entry stays in the total, which is approximate, until it would have expired.
var takeScript = redis.NewScript(sweepCollection + `
local value = redis.call('GET', KEYS[3])
if value then return {value} end
value = redis.call('HGET', KEYS[1], ARGV[1])
if not value then return {} end
redis.call('HDEL', KEYS[1], ARGV[1])
redis.call('ZREM', KEYS[2], ARGV[1])
redis.call('SET', KEYS[3], value, 'PX', ARGV[2])
return {value}
`)

// admitScript takes an id, its life and the limit, and returns the wait. Times are in microseconds.
var admitScript = redis.NewScript(sweepCollection + `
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

var getScript = redis.NewScript(sweepCollection + `
local reply = {}
for i, id in ipairs(ARGV) do reply[i] = redis.call('HGET', KEYS[1], id) or '' end
return reply
`)

var listScript = redis.NewScript(sweepCollection + `
local reply = {}
for _, id in ipairs(redis.call('ZRANGE', KEYS[2], 0, -1)) do
  reply[#reply + 1] = id
  reply[#reply + 1] = redis.call('HGET', KEYS[1], id) or ''
end
return reply
`)
