package main

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestGoldenMail(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testdata, "mail", "*.eml"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no mail in testdata: %v", err)
	}
	server := startBinary(t, "--db=:memory:")
	for _, file := range files {
		name := strings.TrimSuffix(file, ".eml")
		t.Run(filepath.Base(name), func(t *testing.T) {
			c := &catcher{t: t, url: server.url}
			mail := readFile(t, file)
			id := c.must(201, "POST /v1/messages", mail, "Content-Type", "message/rfc822")["id"].(string)
			if raw := c.call("GET /v1/messages/"+id+"/raw", nil).text; raw != mail {
				t.Errorf("raw = %q, want the bytes that were sent", raw)
			}
			compareWithGolden(t, name+".json", normalisedMessage(c, id))
		})
	}
}

// normalisedMessage returns the API's message without what changes from run to run, and with a hash of each attachment.
func normalisedMessage(c *catcher, id string) string {
	message := c.must(200, "GET /v1/messages/"+id, nil)
	message["cursor"] = "CURSOR"
	message["receivedAt"] = "TIME"
	delete(message, "session") // describes the connection, not the mail
	for _, item := range message["attachments"].([]any) {
		attachment := item.(object)
		content := c.call("GET "+attachment["url"].(string), nil).text
		attachment["sha256"] = sha256Hex(content)
	}
	return strings.ReplaceAll(indentedJSON(c.t, message), id, "ID")
}

func sha256Hex(content string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
}
