package main

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/shell"
)

const (
	// urlFile tells a health check in the same container where the server is, since it cannot see the server's flags.
	// /dev/shm is writable even if the root file system is not.
	urlFile = "/dev/shm/catcher-url"

	healthTimeout   = 2500 * time.Millisecond
	healthInterval  = 200 * time.Millisecond
	maxQuotedAnswer = 1000 // bytes
)

func writeURLFile(url string) {
	_ = os.WriteFile(urlFile, []byte(url), 0o644) // without it, the check uses its own settings
}

type healthCommand struct {
	HTTP  address `default:"${host}:8025" help:"The server's --http."`
	HTTPS bool    `name:"https" help:"The server's --https."`

	Wait    bool     `env:"-" help:"Try again until the server is ready."`
	Timeout duration `env:"-" default:"30s" help:"How long --wait tries."`
}

func (cmd *healthCommand) Run(console *shell.Console) error {
	deadline := time.Now().Add(time.Duration(cmd.Timeout))
	for {
		err := cmd.check()
		if err == nil || !cmd.Wait || time.Now().After(deadline) {
			return err
		}
		select {
		case <-time.After(healthInterval):
		case <-console.Ctx.Done():
			return err
		}
	}
}

func (cmd *healthCommand) check() error {
	url := cmd.serverURL() + "/healthz"
	// The server is on this machine, so no proxy is used. Its certificate is for other names, and no secret is sent.
	transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	client := http.Client{Timeout: healthTimeout, Transport: transport}
	response, err := client.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxQuotedAnswer))
		return fmt.Errorf("%s answered %d: %s", url, response.StatusCode, strings.TrimSpace(string(body)))
	}
	return nil
}

func (cmd *healthCommand) serverURL() string {
	if inContainer() {
		url, err := os.ReadFile(urlFile)
		if err == nil {
			return string(url)
		}
	}
	return localURL(cmd.HTTP, cmd.HTTPS)
}
