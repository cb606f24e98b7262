package mcp

import (
	"strconv"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

const (
	defaultWait = 50 * time.Second // the TypeScript SDK gives a call up after 60 seconds
	maxWait     = 3 * time.Minute
)

type inboxArguments struct {
	Label   string `json:"label,omitempty" jsonschema:"A name for people, such as 'new buyer'. The address starts with it."`
	Run     string `json:"run,omitempty" jsonschema:"The test run that the inbox belongs to."`
	Address string `json:"address,omitempty" jsonschema:"Watch this address, such as an existing account's, instead of making one. It is held until unused for 10 minutes."`
}

// mailArguments say which mail is meant.
type mailArguments struct {
	Inbox   string `json:"inbox,omitempty" jsonschema:"The inbox ID from create_inbox."`
	About   string `json:"about,omitempty" jsonschema:"A plain description of the email, such as 'password reset email'."`
	After   string `json:"after,omitempty" jsonschema:"The ID of an email that you have seen. Only a later one matches, as after a resend."`
	WaitMs  int64  `json:"waitMs,omitempty" jsonschema:"How long to wait, in milliseconds. The default is 50000 and the maximum 180000; 0 looks once. Many hosts give a call up after 60000, so call again rather than wait longer."`
	Run     string `json:"run,omitempty" jsonschema:"Without inbox: look among the mail of this test run."`
	To      string `json:"to,omitempty" jsonschema:"With run: the recipient's address."`
	Subject string `json:"subject,omitempty" jsonschema:"The subject includes exactly these words."`
}

type codeArguments struct {
	mailArguments
	Length  uint8  `json:"length,omitempty" jsonschema:"The number of characters in the code."`
	Pattern string `json:"pattern,omitempty" jsonschema:"An RE2 pattern for a code of unusual form. Its first group, if it has one, is the code."`
}

type linkArguments struct {
	mailArguments
	Text        string `json:"text,omitempty" jsonschema:"The link's text includes this."`
	URLIncludes string `json:"urlIncludes,omitempty" jsonschema:"The link's URL includes this."`
	Host        string `json:"host,omitempty" jsonschema:"The link's host is exactly this."`
}

type readArguments struct {
	mailArguments
	ID string `json:"id,omitempty" jsonschema:"The ID that another tool returned. With it, nothing else is needed."`
}

type listArguments struct {
	Inbox   string `json:"inbox,omitempty" jsonschema:"The inbox ID from create_inbox."`
	Run     string `json:"run,omitempty" jsonschema:"Only the mail of this test run."`
	To      string `json:"to,omitempty" jsonschema:"The recipient's address."`
	Subject string `json:"subject,omitempty" jsonschema:"The subject includes exactly these words."`
	About   string `json:"about,omitempty" jsonschema:"A plain description of the email, such as 'password reset email'."`
	Search  string `json:"search,omitempty" jsonschema:"Words to find anywhere in the email."`
	Limit   uint32 `json:"limit,omitempty" jsonschema:"The most emails to list. The default is 10 and the maximum 50."`
}

func clampWait(askedMs int64) time.Duration {
	return time.Duration(min(max(askedMs, 0), maxWait.Milliseconds())) * time.Millisecond
}

// schemaFor sets a default for waitMs. A pointer would also tell 0 from absent, but some hosts reject its
// type, ["null", "integer"].
func schemaFor[Arguments any]() *jsonschema.Schema {
	schema, err := jsonschema.For[Arguments](nil)
	if err != nil {
		panic(err) // a mistake in one of the types above
	}
	if waitMs, ok := schema.Properties["waitMs"]; ok {
		waitMs.Default = strconv.AppendInt(nil, defaultWait.Milliseconds(), 10)
	}
	return schema
}
