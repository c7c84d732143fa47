package store

import (
	"strconv"

	"github.com/redis/go-redis/v9"
)

// fileEntries has file store a batch, and makeRoom evict so many entries, but none with a score from first to last.
const fileEntries = joinParts + `
local function upTo(score) return redis.call('ZCOUNT', KEYS[2], '-inf', string.format('%d', score)) end
local function countRanks(at, to, change)
  while at < to do
    local first = edge(at)
    local after = math.min(math.max(upTo(math.ceil(first / width) * width), at + 1), to)
    count(first, change * (after - at))
    at = after
  end
end
local function evict(from, to)
  if from >= to then return end
  countRanks(from, to, -1)
  callWith('HDEL', KEYS[1], redis.call('ZRANGE', KEYS[2], from, to - 1))
  redis.call('ZREMRANGEBYRANK', KEYS[2], from, to - 1)
end
local function look(fields)
  local ids = {}
  for i = 1, #fields / 2 do ids[i] = fields[2 * i - 1] end
  return redis.call('HMGET', KEYS[1], unpack(ids))
end
-- For many entries it takes fewer calls to count all periods before and after than to ask for each one's expiry.
local function refile(fields, scored, joins, added)
  local last = #fields
  local isMany = last / 2 > 4 * ordered and edge(-1) <= expiry
  if isMany then countRanks(0, redis.call('ZCARD', KEYS[2]), -1) end
  for i, present in ipairs(look(fields)) do
    if present then
      if not isMany then uncount(fields[2 * i - 1]) end
      if joins == '1' then fields[2 * i] = combine(fields[2 * i], present) end
    end
  end
  renew(scored, last)
  if isMany then
    countRanks(0, redis.call('ZCARD', KEYS[2]), 1)
    count(expiry, added - last / 2) -- score has counted them too.
  end
end
local function opensWithNew(fields)
  for i = 1, math.min(#fields, 8), 2 do
    if redis.call('HEXISTS', KEYS[1], fields[i]) == 1 then return false end
  end
  return true
end
local function file(batch, joins)
  local fields = {cmsgpack.unpack(batch)}
  local scored, last = {0, unpack(fields)}, #fields
  score(scored, last)
  -- Redis checks its memory only until a script's first write, so that must be one that grows.
  local added = opensWithNew(fields) and redis.call('ZADD', KEYS[2], 'NX', unpack(scored, 1, last)) or 0
  if added < last / 2 then refile(fields, scored, joins, added) end
  redis.call('HSET', KEYS[1], unpack(fields))
end
local function makeRoom(excess, first, last)
  if excess <= 0 then return end
  local before, after = upTo(first - 1), upTo(last)
  local to = math.min(after + excess - before, redis.call('ZCARD', KEYS[2]))
  if after < to then lose(edge(to - 1)) end
  evict(after, to)
  evict(0, math.min(excess, before))
end
`

// readBatches has fieldsOf read a batch of the write, whether that is staged or not, and refuse end it.
var readBatches = `
local stage, batches = KEYS[4], math.ceil(ARGV[9] / ` + strconv.Itoa(batchSize) + `)
if stage and redis.call('LLEN', stage) ~= 1 + batches then return redis.error_reply('ERR batches are missing') end
local function fieldsOf(i) return {cmsgpack.unpack(ARGV[10] or redis.call('LRANGE', stage, i, i)[1])} end
local function refuse(reply)
  if stage then redis.call('DEL', stage) end
  return reply
end
`

// putEntries goes on with the owner's cap, the room left in the total, the stretch that is relied on, whether
// parts are joined, the total's name, the count of entries, and their batch. Those of a large write stand after
// an empty string in the list KEYS[4]. It returns nil when there is no room. Otherwise it returns whether that
// stretch is intact, the stretch written, and pairs of a period and its change in count.
var putEntries = fileEntries + `
local cap, since, size, first = tonumber(ARGV[3]), tonumber(ARGV[5]), tonumber(ARGV[9]), expiry + 1
local complete = since == 0 or edge(-1) >= tonumber(ARGV[6])
local function isIntact(at) return since == 0 or complete and front(at) <= since end
local held, room = redis.call('ZCARD', KEYS[2]), tonumber(ARGV[4])
local growth = math.max(math.min(size, cap - held), 0)
if growth > room then
  growth = size
  for i = 1, batches do
    local present = look(fieldsOf(i))
    for j = 1, #present do growth = growth - (present[j] and 1 or 0) end
  end
  if growth > room then return refuse(false) end
end
if not stage then
  file(ARGV[10], ARGV[7])
  makeRoom(redis.call('ZCARD', KEYS[2]) - cap, first, expiry)
  return {isIntact(0) and 1 or 0, first, expiry, unpack(finish())}
end

-- Which entries are new is not yet known, so all are taken to need room, which is reserved in the total.
local excess, last = math.max(held + size - cap, 0), expiry + ordered * batches
if since ~= 0 and (excess >= held or not isIntact(excess)) then return refuse({0, 0, 0}) end
redis.call('LPOP', stage)
redis.call('RENAME', stage, KEYS[3])
redis.call('RPUSH', KEYS[3], string.format('%d %d %d %d %d %s %s', first, last, width, cap, growth, ARGV[7], ARGV[8]))
redis.call('PEXPIREAT', KEYS[3], math.ceil(last / 1000))
return {1, first, last - ordered + 1, math.ceil(last / width) * width, growth}
`

var putScript = redis.NewScript(beginChange + readBatches + putEntries)

// addScript returns a list of one when the id is taken. The same value is its own retry.
var addScript = redis.NewScript(beginChange + readBatches + `
local entry = fieldsOf(1)
local earlier = redis.call('HGET', KEYS[1], entry[1])
if earlier and earlier ~= entry[2] then return refuse({0}) end
` + putEntries)

// fileScript takes one step with a backlog: it files a batch, and once none is left makes some room, since any
// earlier it could evict what a later batch adds to. It returns whether it is done, the total's name, and the
// changes. Its first write takes no memory, so it also works in a Redis that has none left.
var fileScript = redis.NewScript(sweepCollection + `
local terms = redis.call('LINDEX', KEYS[3], -1)
if not terms then return {1, ''} end
local first, last, width, cap, reserved, joins, total = string.match(terms, '^(%d+) (%d+) (%d+) (%d+) (%d+) (%d) (.*)$')
local expiry
` + changeCollection + fileEntries + `
local left, size = redis.call('LLEN', KEYS[3]) - 1, ` + strconv.Itoa(batchSize) + `
if left > 0 then
  expiry = last - ordered * left
  local filed = size * (expiry + 1 - first) / ordered
  count(last, math.min(reserved, filed) - math.min(reserved, filed + size))
  file(redis.call('LPOP', KEYS[3]), joins)
end
local excess, most = redis.call('ZCARD', KEYS[2]) - cap, 2 * size
local done = left <= 1 and excess <= most
if left <= 1 then
  redis.call('PEXPIREAT', KEYS[3], done and 0 or math.ceil(last / 1000))
  makeRoom(math.min(excess, most), first, last)
end
return {done and 1 or 0, total, unpack(finish())}
`)
