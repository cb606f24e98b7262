package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/smtp"
	"net/textproto"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// These tests open a database that the first release wrote. See testdata/README.md.

func startOnFormat1(t *testing.T) binary {
	t.Helper()
	db := filepath.Join(t.TempDir(), "catcher.db")
	writeFile(t, db, readFile(t, filepath.Join(testdata, "format1", "catcher.db")))
	return startBinary(t, "--db="+db, "--imap=127.0.0.1:0", "--starttls=127.0.0.1:0")
}

// exchange is one request in http.json, and the answer of the first release.
type exchange struct {
	Name           string   `json:"name"`
	Route          string   `json:"route"`
	Body           any      `json:"body,omitempty"`
	IdempotencyKey string   `json:"idempotencyKey,omitempty"`
	OnlyKeys       []string `json:"onlyKeys,omitempty"` // if set, -update records no other keys of the answer
	Status         int      `json:"status"`
	Answer         any      `json:"answer"`
}

// proseKeys hold text for people, which any version may reword.
var proseKeys = []string{"explanation", "matchReason", "reason", "warnings", "detail", "title"}

func TestFormat1OverHTTP(t *testing.T) {
	path := filepath.Join(testdata, "format1", "http.json")
	var exchanges []exchange
	if err := json.Unmarshal([]byte(readFile(t, path)), &exchanges); err != nil {
		t.Fatal(err)
	}
	server := startOnFormat1(t)
	for i, e := range exchanges {
		status, answer := e.send(server)
		if *updateGoldens {
			e.dropUnrecordedKeys(answer)
			exchanges[i].Status = status
			exchanges[i].Answer = answer
			continue
		}
		if status != e.Status {
			t.Errorf("%s (%s): status %d, want %d: %v", e.Name, e.Route, status, e.Status, answer)
			continue
		}
		for _, difference := range differences("answer", answer, e.Answer) {
			t.Errorf("%s (%s): %s", e.Name, e.Route, difference)
		}
	}
	if *updateGoldens {
		writeFile(t, path, indentedJSON(t, exchanges))
	}
}

// send returns a JSON answer decoded, and any other as its hash.
func (e exchange) send(server binary) (status int, answer any) {
	var headers []string
	if e.IdempotencyKey != "" {
		headers = []string{"Idempotency-Key", e.IdempotencyKey}
	}
	got := server.call(e.Route, e.Body, headers...)
	if strings.Contains(got.header.Get("Content-Type"), "json") {
		got.text = strings.ReplaceAll(got.text, server.url, "http://catcher") // the port differs from run to run
		return got.status, got.json()
	}
	return got.status, "sha256:" + sha256Hex(got.text)
}

func (e exchange) dropUnrecordedKeys(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			e.dropUnrecordedKeys(item)
		}
	case object:
		for key, item := range value {
			e.dropUnrecordedKeys(item)
			unwanted := e.OnlyKeys != nil && !slices.Contains(e.OnlyKeys, key)
			if unwanted || slices.Contains(proseKeys, key) {
				delete(value, key)
			}
		}
	}
}

// differences compares two decoded JSON values. Keys that only got has are no difference.
func differences(path string, got, want any) []string {
	var found []string
	switch want := want.(type) {
	case object:
		gotObject, _ := got.(object)
		for _, key := range slices.Sorted(maps.Keys(want)) {
			value, present := gotObject[key]
			if !present {
				found = append(found, path+"."+key+" is missing")
				continue
			}
			found = append(found, differences(path+"."+key, value, want[key])...)
		}
	case []any:
		gotList, isList := got.([]any)
		if !isList || len(gotList) != len(want) {
			return []string{fmt.Sprintf("%s = %v, want %v", path, got, want)}
		}
		for i := range want {
			found = append(found, differences(fmt.Sprintf("%s[%d]", path, i), gotList[i], want[i])...)
		}
	default:
		if got != want {
			return []string{fmt.Sprintf("%s = %#v, want %#v", path, got, want)}
		}
	}
	return found
}

func TestFormat1MailHasAProtocol(t *testing.T) {
	server := startOnFormat1(t)
	protocols := map[any]any{}
	for _, listed := range server.must(200, "GET /v1/messages", nil)["messages"].([]any) {
		session := server.must(200, "GET /v1/messages/"+listed.(object)["id"].(string), nil)["session"].(object)
		protocols[session["via"]] = session["protocol"]
	}
	if want := (map[any]any{"smtp": "smtp", "http": "import"}); !maps.Equal(protocols, want) {
		t.Errorf("protocol by via = %v, want %v", protocols, want)
	}
}

func TestFormat1OverIMAP(t *testing.T) {
	server := startOnFormat1(t)
	var answers strings.Builder
	for _, user := range []string{"reader@example.com", "buyer@example.com", "everyone"} {
		fmt.Fprintln(&answers, "#", user)
		lines := imapLines(t, server.addresses["imap"],
			"LOGIN "+user+" any",
			"STATUS INBOX (MESSAGES UIDVALIDITY UNSEEN)",
			"EXAMINE INBOX",
			"FETCH 1:* (UID FLAGS RFC822.SIZE INTERNALDATE)",
			"UID SEARCH KEYWORD project-x",
			"UID SEARCH BODY invoice",
		)
		for _, line := range lines {
			if strings.HasPrefix(line, "* STATUS") || strings.HasPrefix(line, "* SEARCH") ||
				strings.Contains(line, "FETCH (") {
				fmt.Fprintln(&answers, line)
			}
		}
	}
	compareWithGolden(t, filepath.Join(testdata, "format1", "imap.txt"), answers.String())
}

// imapLines sends the commands in one session, and returns every line that the server sent.
func imapLines(t *testing.T, address string, commands ...string) []string {
	t.Helper()
	conn, err := textproto.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	for _, command := range append(commands, "LOGOUT") {
		if err := conn.PrintfLine("a %s", command); err != nil {
			t.Fatal(err)
		}
	}
	var lines []string
	for {
		line, err := conn.ReadLine()
		if err != nil {
			return lines // the server hangs up after LOGOUT
		}
		lines = append(lines, line)
	}
}

func TestFormat1TakesNewMail(t *testing.T) {
	server := startOnFormat1(t)
	cursor := server.must(200, "GET /v1/cursor", nil)["cursor"].(string)
	inbox := server.must(201, "POST /v1/inboxes", object{"run": "nightly-7"})
	mail := []byte("Subject: After the upgrade\r\n\r\nYour sign-in code is 135790. An invoice follows.\r\n")
	to := []string{inbox["address"].(string)}
	if err := smtp.SendMail(server.addresses["smtp"], nil, "app@example.com", to, mail); err != nil {
		t.Fatal(err)
	}

	receipt := server.must(201, "POST /v1/claims", object{"inbox": inbox["id"], "waitMs": 0})
	if receipt["code"] != "135790" {
		t.Errorf("code = %v", receipt["code"])
	}
	// The newest old mail was deleted, and its ID must not be used again.
	if deletedID := strings.Replace(cursor, "_", "", 1); receipt["messageId"] == deletedID {
		t.Errorf("the new mail has the ID of a deleted one, %s", deletedID)
	}
	for query, want := range map[string][]string{
		"after=" + cursor: {"After the upgrade"},
		"q=invoice":       {"After the upgrade", "Your invoice"},
	} {
		if got := server.subjects(query); !slices.Equal(got, want) {
			t.Errorf("%s: subjects = %q, want %q", query, got, want)
		}
	}
	receipts := server.must(200, "GET /v1/runs/nightly-7", nil)["receipts"].([]any)
	if last := receipts[len(receipts)-1].(object); last["claimId"] != receipt["claimId"] {
		t.Errorf("the run's last receipt is %v, want the new one", last)
	}
}
