package match

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

func TestParseTime(t *testing.T) {
	want := time.Date(2027, 1, 2, 15, 4, 0, 0, time.UTC)
	for _, spelling := range []string{
		"2027-01-02T15:04:00Z", "2027-01-02t15:04:00z", " 2027-01-02T15:04:00.000Z\n", "2027-01-02T15:04:00.000400+00:00",
		"2027-01-02T16:04:00+01:00", "2027-01-02T16:04:00 01:00", "2027-01-02T16:04:00+0100", "2027-01-02 10:04:00-05",
		"2027-01-02T15:04Z", "2027-01-02 15:04:00 UTC", "2027-01-02 16:04:00 +0100 CET", "Sat, 02 Jan 2027 15:04:00 GMT",
		"1798902240", "1798902240000",
	} {
		if got, err := ParseTime("since", spelling); err != nil || !got.Equal(want) {
			t.Errorf("ParseTime(%q) = %v, %v", spelling, got, err)
		}
	}
	for spelling, cause := range map[string]string{
		"2027-01-02T15:04:00": "no time zone", "2027-01-02": "no time zone", "01/02/2027": "not a time", "yesterday": "not a time",
		"2027-13-02T15:04:00Z": "not a time", "12345": "not a time", "Sat, 02 Jan 2027 15:04:00 CET": "not a time",
	} {
		if _, err := ParseTime("since", spelling); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("ParseTime(%q) gave %v, want %q", spelling, err, cause)
		}
	}
}

func TestParseRecipient(t *testing.T) {
	for given, want := range map[string]string{
		" Reader@Example.COM ":         "reader@example.com",
		"<reader@example.com>":         "reader@example.com",
		"Reader <reader@example.com>":  "reader@example.com",
		"reader tag@example.com":       "reader+tag@example.com",
		`"front desk"@example.com`:     `"front desk"@example.com`,
		"@example.com":                 "*@example.com",
		"post@xn--bcher-kva.example":   "post@bücher.example",
		"a@example.com, b@example.com": "",
		"example.com":                  "",
		"root":                         "root",
		"reader*@example.com":          "",
	} {
		if got, err := ParseRecipient(given); got != want || (err != nil) != (want == "") {
			t.Errorf("ParseRecipient(%q) = %q, %v; want %q", given, got, err, want)
		}
	}
}

func TestParseSearch(t *testing.T) {
	for search, want := range map[string]string{
		`reset password`:            `q "reset" and q "password"`,
		`“reset your” -welcome`:     `q "reset your" and not q "welcome"`,
		`Subject:"your code" to:al`: `subject "your code" and to "al"`,
		`to:Reader@example.com`:     `to reader@example.com`,
		`invoice OR receipt paid`:   `q "invoice" or q "receipt" and q "paid"`,
		`https://example.com/a`:     `q "https://example.com/a"`,
		`"to:someone" from: - "ope`: `q "to:someone" and q "ope"`,
		`is:unread has:attachments`: `not is read and has attachment`,
	} {
		if term, err := ParseSearch(search); err != nil || term.String() != want {
			t.Errorf("ParseSearch(%q) = %s, %v; want %s", search, term, err, want)
		}
	}
}

func TestSearchWordIsReadBackUnchanged(t *testing.T) {
	for _, text := range []string{"plain", "two words", `5" screen`, `"quoted"`, `""`, "„curly“", "no\u00a0break", `a:b\`} {
		words := SplitSearch(SearchWord("tag", text) + " next")
		if len(words) != 2 || words[0] != (Word{Prefix: "tag", Text: text}) {
			t.Errorf("%q is read back as %+v", text, words)
		}
	}
}

func TestRunMarkers(t *testing.T) {
	tests := []struct {
		name, to, user, header string
		want                   []string
	}{
		{name: "recipient", to: "reader+run-CI.7_a-b@example.com", want: []string{"CI.7_a-b"}},
		{name: "among other tags", to: "reader+x+RUN-7+y@example.com", want: []string{"7"}},
		{name: "user", user: "run-7", want: []string{"7"}},
		{name: "header", header: "x-run-id:  7 ", want: []string{"7"}},
		{name: "encoded subject", header: "Subject: =?utf-8?q?[app]_[run:7]_hi?=", want: []string{"7"}},
		{name: "once each", to: "a+run-x@example.com", user: "run-X", header: "X-Run-Id: y", want: []string{"x", "y"}},
		{name: "no marker", to: "run-7@example.com", user: "runner", header: "Subject: run:7 [run:a b] [run:8"},
		{name: "too long", user: "run-" + strings.Repeat("a", 65)},
	}
	for _, tt := range tests {
		if got := RunMarkers([]string{tt.to}, tt.user, message.ReadHead([]byte(tt.header+"\r\n\r\n"))); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func FuzzSpec(f *testing.F) {
	f.Add(`a "b c" -to:x@y.zz OR is:read`, "Subject: a b c\r\n\r\nbody")
	f.Add("2027-01-02T15:04:00 01:00", "To: x@y.zz\r\nSubject: Ça\r\n\r\n<b>")
	f.Fuzz(func(t *testing.T, value, raw string) {
		whole := loaded(raw)
		for _, spec := range []Spec{
			{Q: value}, {To: value}, {From: value}, {Subject: value}, {SubjectRegex: value}, {BodyIncludes: value},
			{Attachment: value}, {Header: value}, {Since: value}, {About: value},
		} {
			filter, err := spec.Filter()
			if err != nil {
				continue
			}
			// A search rules mail out by its search text alone, so that must never contradict the whole mail.
			term := And(filter.Terms...)
			byText, _ := term.Evaluate(&Mail{SearchText: whole.SearchText})
			byWhole, _ := term.Evaluate(whole)
			if byWhole == Maybe || byText != Maybe && byText != byWhole {
				t.Errorf("%+v: the text says %v and the mail says %v", spec, byText, byWhole)
			}
		}
	})
}
