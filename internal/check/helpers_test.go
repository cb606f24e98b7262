package check

import (
	"html"
	"slices"
	"strings"
	"testing"
)

const soundHeader = "From: Shop <shop@example.com>\nDate: Sat, 2 Jan 2027 10:00:00 +0000\nMessage-ID: <1@example.com>\n"

func crlf(text string) []byte { return []byte(strings.ReplaceAll(text, "\n", "\r\n")) }

// compose makes a mail with sound headers and both bodies.
func compose(subject, text, html string) string {
	return soundHeader + "Subject: =?utf-8?q?" + quoted(subject) + "?=\nContent-Type: multipart/alternative; boundary=b\n\n" +
		"--b\nContent-Type: text/plain; charset=utf-8\n\n" + text + "\n--b\nContent-Type: text/html; charset=utf-8\n\n" + html + "\n--b--\n"
}

func quoted(text string) string {
	const hex = "0123456789ABCDEF"
	var out []byte
	for _, c := range []byte(text) {
		out = append(out, '=', hex[c>>4], hex[c&15])
	}
	return string(out)
}

func withHTML(html string) string { return compose("News", "News", html) }

func withText(text string) string {
	return soundHeader + "Content-Type: text/plain; charset=utf-8\n\n" + text + "\n"
}

// everywhere puts one line in the subject, in the text, and in the HTML's second line.
func everywhere(line string) string {
	return compose(line, "News\n\n"+line, "<h1>News</h1>\n<p>"+html.EscapeString(line)+"</p>")
}

func run(mail string, keys ...Key) []Finding { return Run(Read(crlf(mail)), keys).Findings }

// expect compares the findings, each as "severity rule where", in any order.
func expect(t *testing.T, findings []Finding, want ...string) {
	t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, string(f.Severity)+" "+f.Rule+" "+f.Where)
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(slices.Compact(got), want) {
		t.Errorf("want %q, got %+v", want, findings)
	}
}
