package message

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

// crlf turns the line ends of a mail written with LF into CRLF.
func crlf(mail string) []byte { return []byte(strings.ReplaceAll(mail, "\n", "\r\n")) }

func TestReadHead(t *testing.T) {
	raw := crlf("FROM: Shop <shop@example.com>\nTo: a@example.com,\n b@example.com\n" +
		"to: c@example.com\nCc: d@example.com\nBcc: e@example.com\nReply-To: f@example.com\n" +
		"Message-Id: <1@example.com> (ours)\nSubject: =?utf-8?q?caf=C3=A9?=\n\nX-Body: no\n")
	head := ReadHead(raw)
	clear(raw)

	subject := Header{"Subject", "café", "=?utf-8?q?caf=C3=A9?="}
	if len(head.Headers) != 8 || head.Headers[7] != subject {
		t.Errorf("headers = %q", head.Headers)
	}
	if got := head.Values("TO"); !reflect.DeepEqual(got, []string{"a@example.com, b@example.com", "c@example.com"}) {
		t.Errorf("Values = %q", got)
	}
	if head.Get("from") != "Shop <shop@example.com>" || head.Get("X-Body") != "" {
		t.Errorf("headers = %q", head.Headers)
	}
	head.Headers = nil
	want := Head{
		Subject: "café", From: &Address{"Shop", "shop@example.com"}, MessageID: "1@example.com",
		To: []Address{{"", "a@example.com"}, {"", "b@example.com"}, {"", "c@example.com"}},
		Cc: []Address{{"", "d@example.com"}}, Bcc: []Address{{"", "e@example.com"}},
		ReplyTo: []Address{{"", "f@example.com"}},
	}
	if !reflect.DeepEqual(head, want) {
		t.Errorf("got %+v, want %+v", head, want)
	}
}

func TestSubject(t *testing.T) {
	tests := []struct{ name, header, want string }{
		{"folded", "Subject:\n one\n two", "one two"},
		{"plain and encoded words", "Subject: Re: =?ISO-8859-1?Q?d=E9j=E0_vu?= again", "Re: déjà vu again"},
		{"character split between words", "Subject: =?utf-8?B?4oI=?=\n =?UTF-8?B?rDU=?=", "€5"},
		{"words in two charsets", "Subject: =?koi8-r?q?=C4=C1?= =?latin1?q?=E9?=", "даé"},
		{"base64 split between words", "Subject: =?utf-8?B?aGVsbG?= =?utf-8?B?8gdGhlcmU=?=", "hello there"},
		{"unpadded words", "Subject: =?utf-8?B?aGk?= =?utf-8?B?IHlvdQ?=", "hi you"},
		{"ISO-2022-JP words", "Subject: =?ISO-2022-JP?B?GyRCJCIbKEI=?= =?ISO-2022-JP?B?GyRCJCQbKEI=?=", "あい"},
		{"space and question mark in a word", "Subject: =?utf-8?Q?is it ok??=", "is it ok?"},
		{"word that begins with an escape", "Subject: =?utf-8?Q?=C3=A9?=", "é"},
		{"encoded line break", "Subject: =?utf-8?Q?a=0D=0ABcc:_b?=", "a Bcc: b"},
		{"language tag", "Subject: =?utf-8*en?Q?hi?=", "hi"},
		{"not a word", "Subject: 1 + 1 =? two", "1 + 1 =? two"},
		{"raw UTF-8", "Subject: café\nContent-Type: text/plain; charset=koi8-r", "café"},
		{"raw in the body's charset", "Subject: \xc4\xc1\nContent-Type: text/plain; charset=koi8-r", "да"},
		{"raw and undeclared", "Subject: \x80 caf\xe9", "€ café"},
		{"mbox line", "From shop@example.com Mon Mar  2 10:00:00 2026\nSubject: hi", "hi"},
		{"byte order mark", "\xef\xbb\xbfSubject: hi", "hi"},
		{"space before the colon", "Subject : hi", "hi"},
		{"after a stray line", "To: a@example.com\nstray\nSubject: hi", "hi"},
		{"CR CR LF", "To: a@example.com\r\nSubject: hi\r\n\r", "hi"},
	}
	for _, tt := range tests {
		if got := ReadHead(crlf(tt.header + "\n\nbody")).Subject; got != tt.want {
			t.Errorf("%s: subject = %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestParseAddresses(t *testing.T) {
	const a, b = "a@example.com", "b@example.com"
	tests := map[string][]Address{
		``:                                     nil,
		`undisclosed-recipients:;`:             nil,
		`Nobody <>, a@example.com`:             {{"", a}},
		`<>`:                                   nil,
		`a@example.com; b@example.com,`:        {{"", a}, {"", b}},
		`a@example.com b@example.com`:          {{"", a}, {"", b}},
		`"Shop, \"The\"" <a@example.com>`:      {{`Shop, "The"`, a}},
		`Shop, Inc. <a@example.com>`:           {{"Shop, Inc.", a}},
		`Shop (EU) <a@example.com>`:            {{"Shop (EU)", a}},
		`b@example.com <a@example.com>`:        {{b, a}},
		`Shop a@example.com`:                   {{"Shop", a}},
		`a@example.com (Shop)`:                 {{"Shop", a}},
		`Shop <a(x)@(y) example.com>`:          {{"Shop", a}},
		`a @ example . com`:                    {{"", a}},
		`<@relay.example.com:a@example.com>`:   {{"", a}},
		`<<a@example.com>>, <'b@example.com'>`: {{"", a}, {"", b}},
		`Shop <a@example.com, b@example.com`:   {{"Shop", a}, {"", b}},
		`"Shop <a@example.com>`:                {{"Shop", a}},
		`"Shop <a@example.com>"`:               {{"Shop", a}},
		`"a b"@example.com`:                    {{"", `"a b"@example.com`}},
		`<"a>b"@example.com>`:                  {{"", `"a>b"@example.com`}},
		`root, a@[IPv6:::1]`:                   {{"", "root"}, {"", "a@[IPv6:::1]"}},
		`Büro <büro@example.com>`:              {{"Büro", "büro@example.com"}},

		`Staff: Shop <a@example.com>, b@example.com;`:            {{"Shop", a}, {"", b}},
		`=?utf-8?q?B=C3=BCro,_Ost?= <a@example.com>`:             {{"Büro, Ost", a}},
		`"=?utf-8?q?B=C3?= =?utf-8?q?=BCro?=" <a@example.com>`:   {{"Büro", a}},
		`=?utf-8?q?Shop_=3Ca=40example.com=3E?=, b@example.com `: {{"Shop", a}, {"", b}},
	}
	for list, want := range tests {
		if got := ParseAddresses(list); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, want %q", list, got, want)
		}
	}
}

func TestDate(t *testing.T) {
	want := time.Date(2026, time.August, 1, 14, 5, 0, 0, time.UTC)
	for _, value := range []string{
		"Sat, 01 Aug 2026 16:05:00 +0200 (CEST)",
		"Sat,1 Aug 26 10:05 EDT",
		"Saturday, 1 August 2026 14:05:00 GMT",
		"1 Aug 2026 14:05:00",
		"1 Aug 2026 19:35:00 +05:30",
		"Sat Aug  1 14:05:00 UTC 2026",
		"Sat Aug 01 2026 16:05:00 GMT+0200 (Central European Summer Time)",
		"August 1, 2026 2:05 PM",
		"2026-08-01T16:05:00.000+02:00",
		"2026-08-01 14:05:00.000 +0000 UTC",
	} {
		if got, ok := ReadHead([]byte("Date: " + value)).Date(); !ok || !got.Equal(want) {
			t.Errorf("%s: got %v, %v", value, got, ok)
		}
	}
	for _, value := range []string{"", "yesterday", "32 Aug 2026 14:05:00 +0000"} {
		if got, ok := ReadHead([]byte("Date: " + value)).Date(); ok {
			t.Errorf("%q: got %v, want no date", value, got)
		}
	}
}

func TestSplitAddress(t *testing.T) {
	tests := []struct{ address, local, domain string }{
		{"Buyer@Example.com", "Buyer", "Example.com"},
		{`"a@b"@example.com`, `"a@b"`, "example.com"},
		{"root", "root", ""},
		{"@example.com", "", "example.com"},
	}
	for _, tt := range tests {
		if local, domain := SplitAddress(tt.address); local != tt.local || domain != tt.domain {
			t.Errorf("%s: got %q and %q", tt.address, local, domain)
		}
	}
}

func TestADateThatRFC3339CannotShowIsNone(t *testing.T) {
	if date, ok := ReadHead([]byte("Date: 31 Dec 9999 23:59:59 -1200\r\n\r\n")).Date(); ok {
		t.Errorf("got %v", date)
	}
}
