package main

import (
	"context"
	"log/slog"

	"github.com/hushproc/hushproc/internal/approval"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/guard"
	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/store"
	"github.com/hushproc/hushproc/internal/vault"
)

// An offlineGuard is the real guard, enforcing, on a store that ends with it.
type offlineGuard struct {
	guard  *guard.Guard
	policy *policy.Policy
	ring   *keyring.Ring
	vault  *vault.Vault
}

func newOfflineGuard(p *policy.Policy, ring *keyring.Ring) *offlineGuard {
	enforcing, keys, memory := p.Enforcing(), keyring.NewHolder(ring), store.NewMemory()
	current := func() *policy.Policy { return enforcing }
	o := &offlineGuard{policy: enforcing, ring: ring, vault: vault.New(memory, keys)}
	o.guard = guard.New(guard.Options{
		Policy: current, Keys: keys, Vault: o.vault, Log: slog.New(slog.DiscardHandler),
		Approvals:   approval.New(approval.Options{Store: memory, Keys: keys, Policy: current, Audit: audit.Recorders{}}),
		MaxInFlight: 1 << 40, // One message at a time, which max_message_size bounds.
	})
	return o
}

// explain guards a sample, after its user has typed what is said.
func (o *offlineGuard) explain(ctx context.Context, sample guard.Sample, said string) (guard.Explanation, error) {
	server, err := serverNamed(o.policy, sample.Server)
	if err != nil {
		return guard.Explanation{}, err
	}
	sample.Server = server.Name
	if said != "" {
		user := identity.Person(o.ring, "", sample.User)
		if err := o.vault.AddWords(ctx, user.Pseudonym, said, o.policy.Console.WordsTTL); err != nil {
			return guard.Explanation{}, err
		}
	}
	return o.guard.Explain(ctx, sample)
}
