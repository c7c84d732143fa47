package store

import (
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

// A collection is a hash of sealed values, KEYS[1], a sorted set of the same ids
// by their expiry in microseconds, KEYS[2], and its backlog, KEYS[3].
func collectionKeys(collection Collection) []string {
	return keysWith(ownerKey(collection.Owner, collection.Kind))
}

// keysWith returns the keys of the collection to which a key belongs, if it is one's.
func keysWith(key string) []string {
	key = strings.TrimSuffix(strings.TrimSuffix(key, ":expiry"), ":backlog")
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

// orderedEntries is how many different expiries the entries of one batch get.
const orderedEntries = 64

// changeCollection is for scripts that move expiries. They set expiry, after which those
// lie, and width, that of the total's periods. The change of each period is counted.
// Commands take many entries at once, which is several times faster, but Lua's stack is small.
var changeCollection = readEdge + `
local changes, shortened, ordered = {}, 0, ` + strconv.Itoa(orderedEntries) + `
local function count(at, change)
  local period = math.ceil(at / width) * width
  changes[period] = (changes[period] or 0) + change
end
local function callWith(command, key, list, last)
  last = last or #list
  local replies
  for from = 1, last, 4000 do
    local reply = redis.call(command, key, unpack(list, from, math.min(from + 3999, last)))
    if from == 1 then
      replies = reply
    elseif type(reply) == 'table' then
      for i = 1, #reply do replies[from - 1 + i] = reply[i] end
    end
  end
  return replies or {}
end
local function lose(score) redis.call('HSET', KEYS[1], 'lost', string.format('%d', math.max(lost(), score))) end
-- score takes pairs of anything and an id, and puts scores in place of the former.
local function score(scored, last)
  -- A microsecond apart, entries keep their order. Writing a number is slow, so in a long list a few share one.
  -- Only a few, since Redis orders those of one score by comparing their ids. The first has its own, or the
  -- collection would begin where it did though that entry were gone.
  local step = 2 * math.max(math.ceil((last / 2 - 1) / (ordered - 1)), 1)
  for from = 3 - step, last, step do
    expiry = expiry + 1
    local written = string.format('%d', expiry)
    for i = math.max(from, 1), math.min(from + step - 1, last), 2 do scored[i] = written end
  end
  count(expiry, last / 2)
end
local function renew(scored, last)
  callWith('ZADD', KEYS[2], scored, last)
  if shortened > expiry then lose(shortened) end
end
local function uncount(id)
  local before = redis.call('ZSCORE', KEYS[2], id)
  if before then
    count(before, -1)
    shortened = math.max(shortened, before)
  end
  return before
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

// readEdge has edge give the expiry at a rank, or 0, and front that from which nothing would be lost without
// the ranks before it. The hash notes the last expiry that was cut short, which happens after a TTL is lowered.
const readEdge = `
local function edge(at) return tonumber(redis.call('ZRANGE', KEYS[2], at, at, 'WITHSCORES')[2]) or 0 end
local function lost() return tonumber(redis.call('HGET', KEYS[1], 'lost')) or 0 end
local function front(at)
  -- A Redis that is set to evict keys may have taken the hash alone.
  if redis.call('HLEN', KEYS[1]) < redis.call('ZCARD', KEYS[2]) then return edge(-1) + 1 end
  return math.max(edge(at), lost() + 1)
end
`

var extentScript = redis.NewScript(openCollection + readEdge + `return {front(0), edge(-1)}`)

// beginChange takes the entries' life and the width.
var beginChange = openCollection + `
local expiry, width = now + tonumber(ARGV[1]), tonumber(ARGV[2])
` + changeCollection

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
for _, id in ipairs(found) do
  if uncount(id) then
    local at = #scored
    scored[at + 1], scored[at + 2] = 0, id
  end
end
score(scored, #scored)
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
