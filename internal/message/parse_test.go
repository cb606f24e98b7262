package message

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// multipartOf writes a multipart entity. Its header is that of a part, or the end of a mail's.
func multipartOf(subtype, boundary string, parts ...string) string {
	text := "Content-Type: multipart/" + subtype + "; boundary=\"" + boundary + "\"\n\npreamble\n"
	for _, part := range parts {
		text += "--" + boundary + "\n" + part + "\n"
	}
	return text + "--" + boundary + "--\n"
}

const (
	plainPart = "Content-Type: text/plain\n\nplain"
	htmlPart  = "Content-Type: text/html\n\n<p>rich</p>"
	imagePart = "Content-Type: image/png\nContent-ID: <logo>\n\nPNG"
)

// hasWarning reports whether a warning includes text or, if text is empty, whether there is no warning.
func hasWarning(p *Parsed, text string) bool {
	if text == "" {
		return len(p.Warnings) == 0
	}
	return strings.Contains(strings.Join(p.Warnings, " "), text)
}

func TestBodies(t *testing.T) {
	tests := []struct {
		name, mail, text, html string
		attachments            []string // ID, type and content
		warning                string
	}{
		{name: "no MIME headers", mail: "Subject: hi\n\ncafé\n", text: "café\r\n"},
		{name: "HTML only", mail: htmlPart, html: "<p>rich</p>"},
		{
			name: "empty text part",
			mail: multipartOf("alternative", "b", "Content-Type: text/plain\n", htmlPart),
			html: "<p>rich</p>",
		},
		{name: "part with no header", mail: multipartOf("mixed", "b", "\nplain"), text: "plain"},
		{
			name: "nested, with boundaries that begin alike",
			mail: multipartOf("mixed", "b",
				multipartOf("alternative", "b--1", plainPart, multipartOf("related", "b2", htmlPart, imagePart)),
				imagePart),
			text: "plain", html: "<p>rich</p>", attachments: []string{"1.2.2 image/png PNG", "2 image/png PNG"},
		},
		{
			name: "boundary used twice",
			mail: multipartOf("mixed", "b", multipartOf("alternative", "b", plainPart), imagePart),
			text: "plain", attachments: []string{"2 image/png PNG"},
		},
		{name: "boundary within a line", mail: multipartOf("mixed", "b", "\nx --b\n--bb"), text: "x --b\r\n--bb"},
		{
			name: "several bodies", mail: multipartOf("mixed", "b", plainPart, imagePart, "\nfooter"),
			text: "plain\r\nfooter", attachments: []string{"2 image/png PNG"},
		},
		{
			name: "named text after the body",
			mail: multipartOf("mixed", "b", htmlPart, "Content-Type: text/plain; name=a.txt\n\nnotes"),
			html: "<p>rich</p>", attachments: []string{"2 text/plain notes"},
		},
		{
			name: "related with a start",
			mail: multipartOf(`related; start="<main>"`, "b",
				"Content-ID: <frame>\n"+htmlPart, "Content-ID: <main>\nContent-Type: text/html\n\nmain"),
			html: "main", attachments: []string{"1 text/html <p>rich</p>"},
		},
		{
			name: "signed",
			mail: multipartOf("signed", "b", plainPart, "Content-Type: application/pgp-signature\n\nsig"),
			text: "plain", attachments: []string{"2 application/pgp-signature sig"},
		},
		{
			name:        "digest",
			mail:        multipartOf("digest", "b", "\nSubject: one"),
			attachments: []string{"1 message/rfc822 Subject: one"},
		},
		{
			name: "bounce",
			mail: multipartOf("report", "b",
				"\nNo such user", "Content-Type: message/delivery-status\n\n5.1.1", plainPart),
			text: "No such user", attachments: []string{"2 message/delivery-status 5.1.1", "3 text/plain plain"},
		},
		{
			name: "calendar alternative",
			mail: multipartOf("alternative", "b", plainPart, "Content-Type: text/calendar\n\nBEGIN"),
			text: "plain", attachments: []string{"2 text/calendar BEGIN"},
		},
		{
			name:        "attachment only",
			mail:        "Content-Disposition: attachment\n\nnotes",
			attachments: []string{"1 text/plain notes"},
		},
		{
			name: "flowed", mail: "Content-Type: text/plain; format=flowed\n\none \ntwo\n> a \n> b \nc\n >d\n-- \nsig",
			text: "one two\r\n> a b \r\nc\r\n>d\r\n-- \r\nsig",
		},
		{
			name: "flowed link",
			mail: "Content-Type: text/plain; format=Flowed; DelSp=Yes\n\nhttps://example.com/a \nb",
			text: "https://example.com/ab",
		},
		{
			name: "unindented parameter",
			mail: "Content-Type: multipart/mixed;\nboundary=b\n\n--b\n\nplain\n--b--",
			text: "plain",
		},
		{
			name: "text after an unquoted boundary",
			mail: "Content-Type: multipart/mixed; boundary=b (ours)\n\n--b\n\nplain\n--b--",
			text: "plain",
		},

		{name: "no header", mail: "Hello,\nCode: 123", text: "Hello,\r\nCode: 123", warning: "no header block"},
		{name: "only a link", mail: "https://example.com/a", text: "https://example.com/a", warning: "no header block"},
		{name: "no blank line", mail: "Subject: hi\nYour code is 1", text: "Your code is 1", warning: "no blank line"},
		{
			name: "no boundary",
			mail: "Content-Type: multipart/mixed\n\nplain",
			text: "plain", warning: "could not be split",
		},
		{
			name: "absent boundary",
			mail: "Content-Type: multipart/mixed; boundary=b\n\nplain",
			text: "plain", warning: "could not be split",
		},
		{
			name: "cut short",
			mail: "Content-Type: multipart/mixed; boundary=b\n\n--b\n\npla",
			text: "pla", warning: "no closing boundary",
		},
		{
			name: "inner multipart left open",
			mail: multipartOf("mixed", "b",
				"Content-Type: multipart/mixed; boundary=c\n\n--c\n\nplain", "\nx\n--c\ny"),
			text: "plain\r\nx\r\n--c\r\ny", warning: "no closing boundary",
		},
		{
			name: "unknown charset",
			mail: "Content-Type: text/plain; charset=klingon\n\ncafé",
			text: "café", warning: `"klingon" is unknown`,
		},
		{
			name: "unknown encoding",
			mail: "Content-Transfer-Encoding: rot13\n\nuv",
			text: "uv", warning: `"rot13" is unknown`,
		},
		{name: "malformed type", mail: "Content-Type: text\n\nplain", text: "plain", warning: `"text" is malformed`},
		{name: "raw header", mail: "Subject: café\n\n", warning: "Subject header has raw 8-bit"},
		{name: "longest line", mail: "Subject: hi\n\n" + strings.Repeat("a", 998), text: strings.Repeat("a", 998)},
		{
			name: "long line",
			mail: "Subject: hi\n\n" + strings.Repeat("a", 999),
			text: strings.Repeat("a", 999), warning: "999 bytes",
		},
		{
			name: "CR CR LF",
			mail: strings.ReplaceAll(multipartOf("mixed", "b", plainPart), "\n", "\r\n"),
			text: "plain", warning: "CR CR LF",
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			p := Parse(crlf(tt.mail))
			if p.Text != tt.text || p.HTML != tt.html {
				t.Errorf("text, HTML = %q, %q; want %q, %q", p.Text, p.HTML, tt.text, tt.html)
			}
			var attachments []string
			for _, a := range p.Attachments {
				attachments = append(attachments, fmt.Sprintf("%s %s %s", a.ID, a.ContentType, p.Part(a.ID).Bytes()))
			}
			if !slices.Equal(attachments, tt.attachments) {
				t.Errorf("attachments = %q, want %q", attachments, tt.attachments)
			}
			if !hasWarning(p, tt.warning) {
				t.Errorf("warnings = %q, want %q", p.Warnings, tt.warning)
			}
		})
	}
}

func TestBareLF(t *testing.T) {
	p := Parse([]byte(multipartOf("alternative", "b", plainPart, htmlPart)))
	if p.Text != "plain" || len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], "bare LF") {
		t.Errorf("text %q, warnings %q", p.Text, p.Warnings)
	}
}

func TestPartsKeepTheirSource(t *testing.T) {
	inner := multipartOf("alternative", "c", plainPart, htmlPart)
	p := Parse(crlf(multipartOf("mixed", "b", inner, imagePart)))
	for id, want := range map[string]string{"1": inner, "1.2": htmlPart, "2": imagePart} {
		if part := p.Part(id); string(part.RawHeader())+string(part.Encoded()) != string(crlf(want)) {
			t.Errorf("part %s = %q + %q, want %q", id, part.RawHeader(), part.Encoded(), want)
		}
	}
	if image := p.Part("2"); !image.Inline || image.ContentID != "logo" || p.Part("3") != nil {
		t.Errorf("image = %+v, part 3 = %v", image, p.Part("3"))
	}
}

func nestedMail(levels int) []byte {
	var mail strings.Builder
	for i := range levels {
		fmt.Fprintf(&mail, "Content-Type: multipart/mixed; boundary=b%d\n\n--b%d\n", i, i)
	}
	mail.WriteString("\nthe middle\n")
	for i := levels - 1; i >= 0; i-- {
		fmt.Fprintf(&mail, "--b%d--\n", i)
	}
	return crlf(mail.String())
}

func TestLimits(t *testing.T) {
	wide := func(parts int) []byte {
		return crlf(multipartOf("mixed", "b", slices.Repeat([]string{"\nthe middle"}, parts)...))
	}
	tests := []struct {
		name    string
		mail    []byte
		parts   int // with the root
		warning string
	}{
		{"deepest", nestedMail(50), 51, ""},
		{"too deep", nestedMail(51), 51, "more than 50 MIME levels"},
		{"too deep for its size", nestedMail(20_000), 11, "too deeply for its size"},
		{"deepest, never closed", bytes.SplitAfter(nestedMail(50), []byte("middle"))[0], 51, "no closing boundary"},
		{"widest", wide(1000), 1001, ""},
		{"too wide", wide(1001), 1001, "more than 1000 MIME parts"},
		{"too many fields", crlf(strings.Repeat("A: b\n", 10_001) + "\nthe middle"), 1, "more than 10000 fields"},
	}
	for _, tt := range tests {
		p := Parse(tt.mail)
		parts := len(slices.Collect(p.Root.All()))
		if parts != tt.parts || !strings.Contains(p.Text, "the middle") || !hasWarning(p, tt.warning) {
			t.Errorf("%s: %d parts, text %.40q, warnings %q", tt.name, parts, p.Text, p.Warnings)
		}
	}
}

func TestBareCarriageReturns(t *testing.T) {
	onlyCR := strings.ReplaceAll("Subject: hi\n there\n"+multipartOf("alternative", "b", plainPart, htmlPart), "\n", "\r")
	for _, tt := range []struct{ name, mail, subject, text string }{
		{"every line", onlyCR, "hi there", "plain"},
		{"every line, and SMTP's end", onlyCR + "\r\n", "hi there", "plain"},
		{"in the body", "Subject: hi\r\n\r\na\rb", "hi", "a\rb"},
		{"in a field, where it starts no other", "Subject: hi\rBcc: x\r\n\r\nplain", "hi Bcc: x", "plain"},
	} {
		p, head := Parse([]byte(tt.mail)), ReadHead([]byte(tt.mail))
		if p.Subject != tt.subject || head.Subject != tt.subject || p.Text != tt.text || !hasWarning(p, "bare CR") {
			t.Errorf("%s: subject %q or %q, text %q, warnings %q", tt.name, p.Subject, head.Subject, p.Text, p.Warnings)
		}
	}
}
