package main

import (
	"context"
	"fmt"

	"github.com/hushproc/hushproc/internal/identity"
)

type forgetCmd struct {
	userFlags
	redisFlags
	User string `arg:"" help:"A name, or a pseudonym from the audit log."`
}

func (c forgetCmd) Run(ctx context.Context) error {
	owner, given := identity.ParsePseudonym(c.User)
	if !given {
		ring, err := loadKeys()
		if err != nil {
			return err
		}
		if owner, err = c.pseudonym(ring, c.User); err != nil {
			return err
		}
	}
	redis, err := c.openRedis()
	if err != nil {
		return err
	}
	defer redis.Close()
	found, err := redis.Forget(ctx, string(owner))
	switch {
	case err != nil:
		return fmt.Errorf("%s was not wholly forgotten, so run this again: %w", owner, err)
	case found:
		_, err = fmt.Printf("Deleted all that was stored for %s.\n", owner)
	default:
		_, err = fmt.Printf("Nothing is stored for %s.\n", owner)
	}
	return err
}
