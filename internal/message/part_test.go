package message

import (
	"strings"
	"testing"
)

func TestTransferEncodings(t *testing.T) {
	long := strings.Repeat("a", 5000)
	tests := []struct{ name, encoding, body, want string }{
		{"base64", "BASE64", "AAEC\n/w==\n", "\x00\x01\x02\xff"},
		{"base64 in padded pieces", "base64", "YQ==\nYmM=\nZA", "abcd"},
		{"base64 with stray bytes", "base64", "YW !J\x00j\nZ", "abc"},
		{"quoted-printable", "Quoted-Printable", "a=3Db=\n.c= \n=c3=A9\nd=", "a=b.cé\r\nd"},
		{"quoted-printable with bad escapes", "quoted-printable", "?q=zz&r=\x01=4", "?q=zz&r=\x01=4"},
		{"quoted-printable on a long line", "quoted-printable", long + "=41", long + "A"},
		{"uuencode", "x-uuencode", "begin 644 a\n$86)C9```\n`\nend\n", "abcd"},
		{"8bit", "8bit", "caf\xe9=41\n", "caf\xe9=41\r\n"},
	}
	for _, tt := range tests {
		header := "Content-Type: text/csv; charset=latin1\nContent-Transfer-Encoding: " + tt.encoding
		part := Parse(crlf(header + "\n\n" + tt.body)).Root
		if got := string(part.Bytes()); got != tt.want || part.Size() != len(tt.want) {
			t.Errorf("%s: bytes %.60q, size %d; want %.60q", tt.name, got, part.Size(), tt.want)
		}
	}
}

func TestCharsets(t *testing.T) {
	const httpEquiv = `<meta content="text/html; charset=cp1251">`
	tests := []struct{ contentType, body, want string }{
		{"text/plain", "caf\xe9 \x80", "café €"},
		{"text/plain; charset=us-ascii", "café", "café"},
		{"text/plain; charset=us-ascii", "caf\xe9", "café"},
		{"text/plain; charset=ISO-8859-1", "\x93\xc3\xa9\x94", "“Ã©”"},
		{"text/plain; charset=utf-8", "\xef\xbb\xbfa\xffb", "a\uFFFDb"},
		{"text/plain; charset=iso-8859-1", "\xef\xbb\xbfcafé", "café"},
		{`text/plain; charset="'ISO_8859_2'"`, "\xb3", "ł"},
		{"text/plain charset=koi8-r format=fixed", "\xc4\xc1", "да"},
		{"text/plain; charset=cp932", "\x82\xa0", "あ"},
		{"text/plain; charset=ks_c_5601-1987", "\xc7\xd1", "한"},
		{"text/plain; charset=cp850", "\x82", "é"},
		{"text/plain; charset=utf-16", "\xfe\xff\x00h\x00\xe9", "hé"},
		{"text/plain; charset=utf-7", "caf+AOk- 1 +- 1", "café 1 + 1"},
		{"text/html", "<meta charset='koi8-r'>\xc4\xc1", "<meta charset='koi8-r'>да"},
		{"text/html", httpEquiv + "\xe4", httpEquiv + "д"},
		{"text/html; charset=utf-8", "<meta charset=koi8-r>é", "<meta charset=koi8-r>é"},
	}
	for _, tt := range tests {
		if got := Parse(crlf("Content-Type: " + tt.contentType + "\n\n" + tt.body)).Root.Text(); got != tt.want {
			t.Errorf("%s: %q gives %q, want %q", tt.contentType, tt.body, got, tt.want)
		}
	}
}

func TestFilenames(t *testing.T) {
	const attachment = "Content-Disposition: attachment; "
	tests := map[string]string{
		`Content-Type: application/pdf; NAME="a, b; c.pdf"`:             "a, b; c.pdf",
		attachment + `filename=my file (1).pdf; size=3`:                 "my file (1).pdf",
		attachment + "filename=\n \"a.pdf\"; filename=b.pdf":            "a.pdf",
		attachment + `filename="say \"hi\".txt"`:                        `say "hi".txt`,
		attachment + `filename="C:\docs\a.txt"`:                         `C:\docs\a.txt`,
		attachment + `filename="a.pdf`:                                  "a.pdf",
		attachment + `filename="=?utf-8?B?w6k=?=.pdf"`:                  "é.pdf",
		attachment + `filename==?utf-8?Q?=C3=A9.pdf?=`:                  "é.pdf",
		attachment + `filename=e.pdf; filename*=iso-8859-1'fr'%E9.pdf`:  "é.pdf",
		attachment + `filename*1*=%A9; filename*0*=utf-8''%C3`:          "é",
		attachment + `filename*0="100%25"; filename*1=".pdf"`:           "100%25.pdf",
		attachment + "filename=\"\xe9.pdf\"\nContent-Type: a/b; name=x": "é.pdf",
	}
	for header, want := range tests {
		if got := Parse(crlf(header + "\n\n")).Root.Filename; got != want {
			t.Errorf("%s: filename = %q, want %q", header, got, want)
		}
	}
}
