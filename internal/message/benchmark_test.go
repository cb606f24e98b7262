package message

import (
	"strings"
	"testing"
)

const ordinaryHeader = "From: Example Shop <shop@example.com>\r\nTo: buyer@example.com\r\n" +
	"Subject: Confirm your email address\r\nDate: Sat, 01 Aug 2026 16:05:00 +0200\r\n" +
	"Message-ID: <20260801.1@example.com>\r\nMIME-Version: 1.0\r\nX-Run-Id: nightly-7\r\n"

func BenchmarkReadHead(b *testing.B) {
	raw := []byte(ordinaryHeader + "Content-Type: text/plain; charset=utf-8\r\n\r\nHello")
	b.ReportAllocs()
	for b.Loop() {
		ReadHead(raw)
	}
}

func BenchmarkParse(b *testing.B) {
	alternative := func(lines int) string {
		const encoded = "; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
		const textLine = "Thank you for signing up at the caf=C3=A9. Please confirm your address.\n"
		const htmlLine = "<td class=3D\"cell\" style=3D\"padding:0\">Please confirm your address.</td>=\n"
		return multipartOf("alternative", "inner",
			"Content-Type: text/plain"+encoded+strings.Repeat(textLine, lines/4),
			"Content-Type: text/html"+encoded+strings.Repeat(htmlLine, lines*3/4))
	}
	withFile := func(line string, lines int) string {
		return multipartOf("mixed", "outer", alternative(24),
			"Content-Type: application/pdf; name=a.pdf\nContent-Transfer-Encoding: base64\n\n"+
				strings.Repeat(line+"\n", lines))
	}
	benchmarks := []struct{ name, mail string }{
		{"2kB", alternative(24)},
		{"30kB", alternative(400)},
		{"1MB attachment", withFile(strings.Repeat("QUJD", 19), 18_400)},
		{"20000 levels", strings.ReplaceAll(string(nestedMail(20_000)), "\r", "")},
		{"4MB of bad base64", "Content-Transfer-Encoding: base64\n\n" + strings.Repeat("a!=*", 1<<20)},
	}
	for _, bb := range benchmarks {
		raw := append([]byte(ordinaryHeader), crlf(bb.mail)...)
		b.Run(bb.name, func(b *testing.B) {
			b.SetBytes(int64(len(raw)))
			b.ReportAllocs()
			for b.Loop() {
				Parse(raw)
			}
		})
	}
}
