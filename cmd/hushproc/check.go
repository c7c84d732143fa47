package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/hushproc/hushproc/config"
	"github.com/hushproc/hushproc/internal/policy"
)

type checkCmd struct {
	policyFlags

	Effective bool     `xor:"output" help:"Print the merged rules for SERVER TOOL, each with its line."`
	Schema    bool     `xor:"output" help:"Print the policy file's JSON Schema."`
	Arguments []string `arg:"" optional:"" name:"file" help:"The policy file; with --effective, then SERVER and TOOL."`
}

func (c *checkCmd) Run() error {
	if c.Schema {
		_, err := os.Stdout.Write(config.Schema())
		return err
	}
	names, err := c.takeFile()
	if err != nil {
		return err
	}
	p, err := c.loadPolicy()
	if err != nil {
		return err
	}
	for _, warning := range p.Warnings {
		fmt.Fprintf(os.Stderr, "%s:%d: warning: %s\n", c.Config, warning.Line, warning.Message)
	}
	if c.Effective {
		return printEffective(p, names[0], names[1])
	}
	fmt.Printf("%s: ok (policy %s, mode %s, servers: %s)\n", c.Config, p.Digest, p.Mode, strings.Join(p.ServerNames(), ", "))
	return nil
}

// takeFile moves the file among the arguments to Config, and returns the rest.
func (c *checkCmd) takeFile() ([]string, error) {
	names := c.Arguments
	switch {
	case !c.Effective && len(names) == 1, c.Effective && len(names) == 3 && !isPolicyName(names[2]):
		c.Config, names = names[0], names[1:]
	case c.Effective && len(names) == 3:
		c.Config, names = names[2], names[:2]
	case c.Effective && (len(names) != 2 || isPolicyName(names[0])):
		return nil, errors.New("write hushproc check FILE --effective SERVER TOOL; without servers in the policy, SERVER is default")
	case !c.Effective && (len(names) > 1 || c.Config == ""):
		return nil, errors.New("name one policy file: hushproc check FILE")
	}
	return names, nil
}

func isPolicyName(name string) bool {
	return strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml") || strings.HasSuffix(name, ".json")
}

func printEffective(p *policy.Policy, serverName, toolName string) error {
	server, err := serverNamed(p, serverName)
	if err != nil {
		return err
	}
	tool := server.Tool(toolName)
	fmt.Printf("# Tool %q on server %s, which takes placeholders from: %s\n", toolName, server.Name, strings.Join(server.RestoreFrom, ", "))
	if !tool.Named {
		fmt.Println("# The policy does not list this tool by name.")
	}
	fmt.Print(tool.Describe())
	return nil
}
