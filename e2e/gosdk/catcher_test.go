package gosdk

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"testing"
)

// catcher is a running binary, on loopback ports of its own.
type catcher struct {
	t            *testing.T
	url          string
	providersURL string
}

var readyLine = regexp.MustCompile(`catcher is ready.* http=(\S+) providers=(\S+)`)

func start(t *testing.T, flags ...string) *catcher {
	t.Helper()
	binary := os.Getenv("CATCHER_BINARY")
	if binary == "" {
		t.Fatal("set CATCHER_BINARY to the path of a catcher binary")
	}
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	flags = append(flags, "--smtp=127.0.0.1:0", "--http=127.0.0.1:0", "--providers=127.0.0.1:0", "--db=:memory:")
	cmd := exec.Command(binary, flags...)
	log, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	})
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if addresses := readyLine.FindStringSubmatch(lines.Text()); addresses != nil {
			return &catcher{t: t, url: "http://" + addresses[1], providersURL: "http://" + addresses[2]}
		}
		t.Log(lines.Text())
	}
	t.Fatal("catcher did not start")
	return nil
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type object = map[string]any

func (c *catcher) read(response *http.Response, err error) []byte {
	c.t.Helper()
	check(c.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(c.t, err)
	return body
}

func (c *catcher) get(path string) []byte { return c.read(http.Get(c.url + path)) }

func (c *catcher) post(path string, request object, answer any) {
	c.t.Helper()
	body, err := json.Marshal(request)
	check(c.t, err)
	check(c.t, json.Unmarshal(c.read(http.Post(c.url+path, "application/json", bytes.NewReader(body))), answer))
}

func (c *catcher) newAddress() string {
	var inbox struct{ Address string }
	c.post("/v1/inboxes", object{}, &inbox)
	return inbox.Address
}

type receipt struct{ Verdict, Explanation, MessageID, Code string }

func (c *catcher) claim(address string) (claimed receipt) {
	c.post("/v1/claims", object{"inbox": address, "waitMs": 0}, &claimed)
	return claimed
}

type message struct {
	Subject     string
	Envelope    struct{ To []string }
	Attachments []struct{ Filename, URL string }
	Session     struct{ Protocol, ProviderMessageID string }
}

func (c *catcher) open(claimed receipt) (m message) {
	c.t.Helper()
	if claimed.Verdict != "claimed" {
		c.t.Fatalf("%s: %s", claimed.Verdict, claimed.Explanation)
	}
	check(c.t, json.Unmarshal(c.get("/v1/messages/"+claimed.MessageID), &m))
	return m
}
