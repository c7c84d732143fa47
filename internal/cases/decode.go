package cases

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/hushproc/hushproc/config"
	"github.com/hushproc/hushproc/internal/spelling"
	"github.com/hushproc/hushproc/internal/yamlfile"
)

// decode returns the file as it is written, or else what is wrong with its form.
func decode(data []byte) (file, []config.Problem) {
	root, mistake := yamlfile.Root(data)
	switch {
	case mistake != nil:
		return file{}, []config.Problem{{Line: mistake.Line, Message: mistake.Message}}
	case root == nil || root.Kind == yaml.MappingNode && !hasKey(root, "cases") && (hasKey(root, "tools") || hasKey(root, "servers")):
		return file{}, []config.Problem{{Message: "there are no cases; give the file that lists them under cases, and the policy with --config"}}
	}
	checker := formChecker{seen: map[*yaml.Node]bool{}}
	if checker.check(root, reflect.TypeFor[file](), "the file"); checker.problems != nil {
		return file{}, checker.problems
	}
	var written file
	if err := root.Load(&written); err != nil {
		return file{}, []config.Problem{{Message: err.Error()}}
	}
	if len(written.Cases) == 0 {
		return file{}, []config.Problem{{Message: "there are no cases; list them under cases"}}
	}
	return written, nil
}

func hasKey(mapping *yaml.Node, name string) bool {
	for entry := range slices.Chunk(mapping.Content, 2) {
		if strings.EqualFold(entry[0].Value, name) {
			return true
		}
	}
	return false
}

// A formChecker says in the file's own terms what the YAML library would say in Go's.
type formChecker struct {
	problems []config.Problem
	// seen keeps aliases from multiplying the work.
	seen map[*yaml.Node]bool
}

func (c *formChecker) fail(node *yaml.Node, format string, args ...any) {
	c.problems = append(c.problems, config.Problem{Line: node.Line, Message: fmt.Sprintf(format, args...)})
}

func (c *formChecker) check(node *yaml.Node, form reflect.Type, name string) {
	if node = cmp.Or(node.Alias, node); c.seen[node] || form == reflect.TypeFor[yaml.Node]() {
		return
	}
	c.seen[node] = true
	switch kind := form.Kind(); {
	case yamlfile.IsNull(node):
		c.fail(node, "%s has no value; give it one, or remove it", name)
	case kind == reflect.String && node.Kind != yaml.ScalarNode:
		c.fail(node, "%s takes a single value; put text that holds { [ or a colon between quotes", name)
	case kind == reflect.String:
	case kind == reflect.Slice && node.Kind != yaml.SequenceNode:
		c.fail(node, `%s takes a list: start each item with "- ", or put the items between [ and ]`, name)
	case kind == reflect.Slice:
		for _, item := range node.Content {
			c.check(item, form.Elem(), "an item of "+name)
		}
	case node.Kind != yaml.MappingNode:
		c.fail(node, "%s takes keys and values, as in {key: value}", name)
	case kind == reflect.Struct:
		c.checkKeys(node, form, name)
	}
}

// checkKeys also puts the keys in lower case.
func (c *formChecker) checkKeys(mapping *yaml.Node, form reflect.Type, name string) {
	var keys []string
	for field := range form.Fields() {
		keys = append(keys, strings.ToLower(field.Name))
	}
	for entry := range slices.Chunk(mapping.Content, 2) {
		key, value := entry[0], entry[1]
		key.Value = strings.ToLower(key.Value)
		switch i := slices.Index(keys, key.Value); {
		case i >= 0:
			c.check(value, form.Field(i).Type, key.Value)
		case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			c.check(value, reflect.SliceOf(form), name)
		case key.ShortTag() == "!!merge":
			c.check(value, form, name)
		case form != reflect.TypeFor[file]() || !strings.HasPrefix(key.Value, "x-"):
			c.fail(key, "unknown key %q in %s; %s", key.Value, name, spelling.Mend(key.Value, keys, ""))
		}
	}
}
