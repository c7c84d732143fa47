package guard

import (
	"bytes"
	"encoding/hex"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/hushproc/hushproc/internal/identity"
	"github.com/hushproc/hushproc/internal/mcp"
	"github.com/hushproc/hushproc/internal/vault"
)

// How long a record waits for its result.
const (
	callLife = time.Hour
	taskLife = 24 * time.Hour
)

var errIDInUse = errors.New("another request of this session with the same id still waits for its answer")

// recordCalls stores what is needed of the calls that still wait.
func (x *exchange) recordCalls() error {
	for _, c := range x.calls {
		needed := x.legacy || c.Method == mcp.CallTool || c.Method == mcp.TaskResult || c.Refusal != nil || len(c.Restored) > 0
		if x.session == "" || c.answered || c.recorded || !needed {
			continue
		}
		if err := x.recordCall(c); err != nil {
			return err
		}
		c.recorded = true
	}
	return nil
}

// recordCall never lets one request's record stand for another with its id,
// whose result would then get the wrong tool's rules.
func (x *exchange) recordCall(c *call) error {
	note, err := json.Marshal(c)
	if err != nil {
		return err
	}
	owner, key := x.noteAddress(x.session, "call/"+c.key)
	taken, err := x.guard.options.Vault.AddNote(x.ctx, owner, key, note, callLife)
	switch {
	case !taken && !errors.Is(err, vault.ErrTooLarge):
		return err
	case !x.legacy || x.dry:
		// It is too late to refuse the request.
		return x.putNote(x.session, "call/"+c.key, &call{Ambiguous: true}, callLife)
	case taken:
		return errIDInUse
	}
	return err
}

// recordedCall returns the call with an id, or nil. A resumed stream may repeat
// an answer; a legacy stream cannot, so there the id is free again.
func (x *exchange) recordedCall(id []byte) (*call, error) {
	if x.session == "" {
		return nil, nil
	}
	read := x.guard.options.Vault.Note
	if x.legacy {
		read = x.guard.options.Vault.TakeNote
	}
	owner, key := x.noteAddress(x.session, "call/"+mcp.IDKey(id))
	c, err := decodeNote(read(x.ctx, owner, key))
	if c != nil {
		c.id = bytes.Clone(id)
	}
	return c, err
}

// recordTask lets a task's result find the call that started it.
func (x *exchange) recordTask(taskID []byte, origin *call) {
	_ = x.putNote(string(taskID), "task", origin, taskLife) // A result that finds no record gets the strictest rules.
}

func (x *exchange) taskOrigin(taskID string) *call {
	origin, _ := x.note(taskID, "task")
	return origin
}

func (x *exchange) putNote(scope, name string, c *call, life time.Duration) error {
	note, err := json.Marshal(c)
	if err != nil {
		return err
	}
	owner, key := x.noteAddress(scope, name)
	return x.guard.options.Vault.PutNote(x.ctx, owner, key, note, life)
}

func (x *exchange) note(scope, name string) (*call, error) {
	owner, key := x.noteAddress(scope, name)
	return decodeNote(x.guard.options.Vault.Note(x.ctx, owner, key))
}

func decodeNote(note []byte, err error) (*call, error) {
	if note == nil {
		return nil, err
	}
	c := new(call)
	if err := json.Unmarshal(note, c); err != nil {
		return nil, err
	}
	return c, nil
}

// noteAddress files a note under its caller's name. A caller with no name may
// come back with another token, so there the session or task is the owner.
func (x *exchange) noteAddress(scope, name string) (owner identity.Pseudonym, key string) {
	digest := x.ring.Digest("note-scope", []byte(x.server.Name), []byte(scope))
	owner = x.caller.Pseudonym
	if !x.caller.Named {
		owner = identity.Pseudonym("u_" + hex.EncodeToString(digest[16:]))
	}
	return owner, hex.EncodeToString(digest[:16]) + "/" + name
}
