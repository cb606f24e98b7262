package main

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"
)

// urlFile is how a health check in the same container finds a port that was set by a flag, which it cannot see.
// /dev/shm can be written even where the root file system cannot.
const urlFile = "/dev/shm/catcher-url"

func leaveURL(url string) {
	_ = os.WriteFile(urlFile, []byte(url), 0o644) // without it, the check goes by its own settings
}

type healthCommand struct {
	HTTP address `default:"${host}:8025" help:"The server's --http."`

	https bool
}

func (h *healthCommand) Run() error {
	url := scheme(h.https) + h.HTTP.local()
	if left, err := os.ReadFile(urlFile); err == nil && inContainer() {
		url = string(left)
	}
	// No proxy from the environment: the server is on this machine. Its certificate is for other names, and no secret is sent.
	client := http.Client{Timeout: 2500 * time.Millisecond, Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	response, err := client.Get(url + "/healthz")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		why, _ := io.ReadAll(io.LimitReader(response.Body, 1000))
		return fmt.Errorf("%s/healthz answered %d: %s", url, response.StatusCode, strings.TrimSpace(string(why)))
	}
	return nil
}
