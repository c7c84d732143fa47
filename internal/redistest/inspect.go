package redistest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Keys returns every key on every data node, sorted, each once.
func (r *Redis) Keys(ctx context.Context) ([]string, error) {
	keys := map[string]bool{}
	err := r.eachKey(ctx, func(_ *Node, key string) error {
		keys[key] = true
		return nil
	})
	return slices.Sorted(maps.Keys(keys)), err
}

// Dump returns every key and all that it holds, as raw bytes with a key a line.
// Unlike an RDB file it is not compressed, so a search of it can be trusted.
func (r *Redis) Dump(ctx context.Context) (string, error) {
	var dump strings.Builder
	err := r.eachKey(ctx, func(node *Node, key string) error {
		kind, err := node.Do(ctx, "TYPE", key)
		if err != nil || kind == "none" {
			return err
		}
		command, known := map[string][]string{
			"string": {"MGET", key},
			"hash":   {"HGETALL", key},
			"list":   {"LRANGE", key, "0", "-1"},
			"set":    {"SMEMBERS", key},
			"zset":   {"ZRANGE", key, "0", "-1", "WITHSCORES"},
		}[kind]
		if !known {
			return fmt.Errorf("cannot dump %s, a %s", key, kind)
		}
		content, err := node.Do(ctx, command...)
		dump.WriteString(key + " " + content + "\n")
		return err
	})
	return dump.String(), err
}

func (r *Redis) eachKey(ctx context.Context, visit func(*Node, string) error) error {
	for _, node := range r.Nodes {
		keys, err := node.admin.Keys(ctx, "*").Result()
		if err != nil {
			return err
		}
		for _, key := range keys {
			if err := visit(node, key); err != nil {
				return err
			}
		}
	}
	return nil
}

// Calls returns how often the data nodes have run a command, such as "evalsha"
// or "hget", whether a client or a script asked.
func (r *Redis) Calls(ctx context.Context, command string) (int, error) {
	total := 0
	for _, node := range r.Nodes {
		stats, err := node.Do(ctx, "INFO", "commandstats")
		if err != nil {
			return 0, err
		}
		if _, rest, found := strings.Cut(stats, "cmdstat_"+command+":calls="); found {
			calls, err := strconv.Atoi(rest[:strings.IndexByte(rest+",", ',')])
			if err != nil {
				return 0, err
			}
			total += calls
		}
	}
	return total, nil
}
