package message

import (
	"reflect"
	"strings"
	"testing"
)

func TestReadHeadAgreesWithParse(t *testing.T) {
	const (
		header = "Subject: \xc4\xc1\nFrom: \xc4\xc1 <shop@example.com>\n"
		koi8   = "Content-Type: text/plain; charset=koi8-r\n\n"
	)
	filler := strings.Repeat("filler\n", HeadBytes/4)
	nested := multipartOf("alternative", "c", koi8)
	tests := []struct{ name, mail, want string }{
		{"charset of the mail", header + koi8, "да"},
		{"charset of a part", header + multipartOf("mixed", "b", imagePart, koi8), "да"},
		{"charset of a nested part", header + multipartOf("mixed", "b", nested), "да"},
		{"charset of a long part", header + multipartOf("mixed", "b", koi8+filler), "да"},
		{"charset too far in", header + multipartOf("mixed", "b", imagePart+filler, koi8), "ÄÁ"},
		{"charset only mentioned", header + multipartOf("mixed", "b", "\n"+koi8), "ÄÁ"},
		{
			"ISO-2022-JP, which is 7-bit",
			"Subject: \x1b$B$\"\x1b(B\nFrom: \x1b$B$$\x1b(B <shop@example.com>\n" +
				multipartOf("mixed", "b", "Content-Type: text/plain; charset=iso-2022-jp\n\n"),
			"あ",
		},
	}
	for _, tt := range tests {
		raw := crlf(tt.mail)
		parsed := Parse(raw)
		if parsed.Subject != tt.want {
			t.Errorf("%s: subject = %q, want %q", tt.name, parsed.Subject, tt.want)
		}
		for _, size := range []int{HeadBytes, HeadBytes + 1000, len(raw)} {
			if head := ReadHead(raw[:min(size, len(raw))]); !reflect.DeepEqual(head, parsed.Head) {
				t.Errorf("%s: the first %d bytes have %q, the mail %q", tt.name, size, head.Headers, parsed.Headers)
			}
		}
	}
}
