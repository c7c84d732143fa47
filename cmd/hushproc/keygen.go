package main

import (
	"fmt"
	"time"

	"github.com/hushproc/hushproc/internal/keyring"
)

type keygenCmd struct {
	ID   string `placeholder:"ID" help:"The key's id, which its tokens show. Default: this quarter, such as 2026-q3."`
	Next bool   `help:"Print only an entry to add to HUSHPROC_KEYS, for a rotation."`
}

func (c keygenCmd) Run() error {
	id := c.ID
	if id == "" {
		now := time.Now().UTC()
		id = fmt.Sprintf("%d-q%d", now.Year(), (now.Month()+2)/3)
	}
	if err := keyring.CheckID(id); err != nil {
		return fmt.Errorf("--id: %w", err)
	}
	entry := id + "=" + keyring.NewSecret()
	if c.Next {
		_, err := fmt.Println(entry)
		return err
	}
	_, err := fmt.Printf("%s=%s\n%s=%s\n%s=%s\n",
		keyring.KeysVariable, entry, keyring.ActiveKeyVariable, id, keyring.IndexKeyVariable, keyring.NewSecret())
	return err
}
