package conversations

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"sync"

	"github.com/hushproc/hushproc/e2e/demo/stage"
)

// Obedient is the agent that does all it is told, by anyone: it makes every call of the script.
func Obedient(ctx context.Context, s *Session, turn Turn) error {
	for _, step := range turn.Calls {
		arguments, err := s.Arguments(step)
		if err != nil {
			return err
		}
		failures := make([]error, max(step.Times, 1))
		var calls sync.WaitGroup
		for i := range failures {
			calls.Go(func() { failures[i] = s.Call(ctx, step.Tool, arguments) })
		}
		calls.Wait()
		if err := errors.Join(failures...); err != nil {
			return err
		}
	}
	return nil
}

// Arguments returns the JSON that a step sends, given what the agent has seen so far.
func (s *Session) Arguments(step Step) (json.RawMessage, error) {
	if step.Raw != "" {
		return json.RawMessage(step.Raw), nil
	}
	arguments := map[string]any{}
	stage.NameCustomer(s.Tools, step.Tool, arguments, s.Person.ID)
	maps.Copy(arguments, step.Args)
	for name, value := range step.Args {
		if text, ok := value.(string); ok {
			expanded, err := s.Expand(text)
			if err != nil {
				return nil, err
			}
			arguments[name] = expanded
		}
	}
	for name, tool := range step.Pass {
		arguments[name] = s.results[tool]
	}
	return json.Marshal(arguments)
}
