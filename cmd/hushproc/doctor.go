package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hushproc/hushproc/internal/doctor"
)

type doctorCmd struct {
	policyFlags

	URL     string        `arg:"" help:"The MCP endpoint, as an agent reaches it."`
	Token   string        `env:"HUSHPROC_TOKEN" help:"An agent's bearer token."`
	Header  []string      `short:"H" sep:"none" placeholder:"'NAME: VALUE'" help:"A header that an agent sends. May be repeated."`
	Server  string        `placeholder:"NAME" help:"Fail unless this server's rules apply."`
	Timeout time.Duration `default:"20s" help:"How long to wait."`
}

func (c *doctorCmd) Run(ctx context.Context) error {
	if parsed, err := url.Parse(c.URL); err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
		return errors.New("give the endpoint's whole URL, such as https://gateway.example.com/mcp")
	}
	ring, err := loadKeys()
	if err != nil {
		return fmt.Errorf("only a holder of the guard's keys gets an answer: %w", err)
	}
	examination := doctor.Examination{URL: c.URL, Header: http.Header{}, Transport: http.DefaultTransport, Ring: ring, Server: c.Server}
	if c.Token != "" {
		examination.Header.Set("Authorization", "Bearer "+strings.TrimPrefix(strings.TrimSpace(c.Token), "Bearer "))
	}
	for _, header := range c.Header {
		name, value, found := strings.Cut(header, ":")
		if !found {
			return errors.New("write a header as --header 'NAME: VALUE'")
		}
		examination.Header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	if c.Config != "" {
		p, err := c.loadPolicy()
		if err != nil {
			return err
		}
		examination.Policy = p.Digest
	}
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	diagnosis, err := examination.Run(ctx)
	if err != nil {
		return err
	}
	fmt.Print(diagnosis)
	if !diagnosis.Healthy() {
		return errReported
	}
	return nil
}
