package store

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

// A ledger is one hash. Its field "versions" holds the latest versions, newest
// first, "ledger" the document, and "a:" and an id each attachment.
const (
	ledgerKey        = "approvals"
	attachmentPrefix = "a:"
)

// The run id tells of a restart or of another server. The replication id tells
// of a server that was demoted, took another's data, and was promoted again.
const epochLua = `
local function epoch()
  local run = string.match(redis.call('INFO', 'server'), 'run_id:(%x+)')
  local history = string.match(redis.call('INFO', 'replication'), 'master_replid:(%x+)')
  return redis.sha1hex(run .. history)
end
`

var loadLedgerScript = redis.NewScript(epochLua + `
local held = redis.call('HMGET', KEYS[1], 'versions', 'ledger')
local now = redis.call('TIME')
return {string.sub(held[1] or '', 1, ARGV[1]), held[2] or '', epoch(), now[1], now[2]}
`)

var swapLedgerScript = redis.NewScript(epochLua + `
local from, from_epoch, to, sealed, ttl, remembered = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5], ARGV[6]
local versions = redis.call('HGET', KEYS[1], 'versions') or ''
if string.find(versions, to, 1, true) then return 1 end
if string.sub(versions, 1, #to) ~= from or epoch() ~= from_epoch then return 0 end
redis.call('HSET', KEYS[1], 'versions', string.sub(to .. versions, 1, #to * remembered), 'ledger', sealed)
for i = 7, #ARGV, 2 do
  if ARGV[i + 1] == '' then
    redis.call('HDEL', KEYS[1], ARGV[i])
  else
    redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1])
  end
end
redis.call('PEXPIRE', KEYS[1], ttl)
return 1
`)

// LoadLedger implements [Ledgers].
func (r *Redis) LoadLedger(ctx context.Context, owner string) (Ledger, error) {
	key := ownerKey(owner, ledgerKey)
	var ledger Ledger
	err := r.do(ctx, "load_ledger", key, func(ctx context.Context) error {
		reply, err := loadLedgerScript.Run(ctx, r.client, []string{key}, ledgerVersionLength).StringSlice()
		if err != nil {
			return err
		}
		sinceUnixEpoch, err := time.ParseDuration(reply[3] + "s" + reply[4] + "us")
		ledger = Ledger{Revision: Revision{Version: reply[0], Epoch: reply[2]}, Now: time.Unix(0, 0).Add(sinceUnixEpoch)}
		if reply[1] != "" {
			ledger.Sealed = []byte(reply[1])
		}
		return err
	})
	return ledger, err
}

// SwapLedger implements [Ledgers].
func (r *Redis) SwapLedger(ctx context.Context, owner string, change LedgerChange) (bool, error) {
	key := ownerKey(owner, ledgerKey)
	args := []any{change.From.Version, change.From.Epoch, change.To, change.Sealed, change.TTL.Milliseconds(), rememberedVersions}
	for id, sealed := range change.Attach {
		args = append(args, attachmentPrefix+id, sealed)
	}
	for _, id := range change.Detach {
		args = append(args, attachmentPrefix+id, "")
	}
	var swapped bool
	err := r.do(ctx, "swap_ledger", key, func(ctx context.Context) (err error) {
		swapped, err = swapLedgerScript.Run(ctx, r.client, []string{key}, args...).Bool()
		return err
	})
	return swapped, err
}

// LedgerAttachments implements [Ledgers].
func (r *Redis) LedgerAttachments(ctx context.Context, owner string, ids []string) ([][]byte, error) {
	key, attachments := ownerKey(owner, ledgerKey), make([][]byte, len(ids))
	if len(ids) == 0 {
		return attachments, nil
	}
	fields := make([]string, len(ids))
	for i, id := range ids {
		fields[i] = attachmentPrefix + id
	}
	err := r.do(ctx, "ledger_attachments", key, func(ctx context.Context) error {
		values, err := r.client.HMGet(ctx, key, fields...).Result()
		for i, value := range values {
			if sealed, held := value.(string); held {
				attachments[i] = []byte(sealed)
			}
		}
		return err
	})
	return attachments, err
}
