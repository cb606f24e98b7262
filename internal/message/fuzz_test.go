package message

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzReadHead(f *testing.F) {
	f.Add([]byte(ordinaryHeader))
	f.Add(crlf("To: g: \"a\\\" b\"@c (d), =?utf-7?B?K0FPaw==?= <@e:f@[::1]>;\n" +
		"Subject: \xe9 =?gbk?q?=C4?=\n =?utf-16?b?//5h?=\nContent-Type: a/b; charset*0*=''big5\n"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		head := ReadHead(raw)
		head.Date()
		checkHead(t, head)
	})
}

func FuzzParse(f *testing.F) {
	f.Add(nestedMail(3))
	f.Add(crlf(multipartOf("mixed", "b", multipartOf("related; start=logo", "c", htmlPart, imagePart),
		"Content-Transfer-Encoding: base64\n\nYQ==\nYg")))
	f.Add(crlf("Content-Type: text/plain; format=flowed; charset=utf-7; name*=utf-32''%41\n" +
		"Content-Transfer-Encoding: quoted-printable\n\n> a=20\n+AOk=\n"))
	f.Add(crlf("Content-Type: text/html\nContent-Transfer-Encoding: x-uuencode\n\nbegin 644 a\n$86)C9```\nend\n"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		p := Parse(raw)
		checkHead(t, p.Head)
		if head := ReadHead(raw); !reflect.DeepEqual(head, p.Head) {
			t.Errorf("ReadHead returns %+v, but Parse %+v", head, p.Head)
		}
		checkUTF8(t, append(p.Warnings, p.Text, p.HTML)...)
		for part := range p.Root.All() {
			checkUTF8(t, part.Filename, part.ContentID, part.Charset, part.Disposition, part.Encoding, part.Text())
			if p.Part(part.ID) != part || part.Size() != len(part.Bytes()) || !isTypeName(part.ContentType) {
				t.Errorf("part %s: type %q, size %d, %d bytes", part.ID, part.ContentType, part.Size(), len(part.Bytes()))
			}
			source := string(part.RawHeader()) + string(part.Encoded())
			if !strings.Contains(string(withLineFeeds(raw)), source) {
				t.Errorf("part %s is %q, which the mail does not have", part.ID, source)
			}
		}
	})
}

func checkHead(t *testing.T, head Head) {
	t.Helper()
	checkUTF8(t, head.Subject, head.MessageID)
	for _, h := range head.Headers {
		checkUTF8(t, h.Name, h.Value)
		if strings.ContainsAny(h.Value, "\r\n") {
			t.Errorf("%q has a line break", h.Value)
		}
		for _, a := range ParseAddresses(h.Raw) {
			checkUTF8(t, a.Name, a.Address)
		}
	}
}

func checkUTF8(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !utf8.ValidString(text) {
			t.Errorf("%q is not valid UTF-8", text)
		}
	}
}
