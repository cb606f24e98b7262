package relay

import (
	"strings"
	"testing"
)

func TestAllowList(t *testing.T) {
	list, err := ParseAllowList([]string{" *@Example.com", "@bücher.example", "Kiosk@strasse.example", ""})
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]string{
		"reader@example.com":       "reader@example.com",
		" O'Reader+a@EXAMPLE.com ": "O'Reader+a@example.com",
		"käufer@bücher.example":    "käufer@xn--bcher-kva.example",
		"a@xn--bcher-kva.example":  "a@xn--bcher-kva.example",
		"kiosk@strasse.example":    "kiosk@strasse.example",
	} {
		if allowed, _ := list.split([]string{address, address}); strings.Join(allowed, ",") != want {
			t.Errorf("%q is allowed as %q, want %q", address, allowed, want)
		}
	}
	for _, address := range []string{
		"", "example.com", "@example.com", "*@example.com", "a@sub.example.com", "a@badexample.com",
		"a@example.com.example.org", "a@example.com.",
		"kiosk+a@strasse.example", "kiosk@straße.example", "\u212aiosk@strasse.example",
		`"a@example.org"@example.com`, `"a"@example.com`, "a%example.org@example.com",
		"example.org!a@example.com", `a\@example.org@example.com`,
		"a@example.org@example.com", "a@example.com@example.org", "@example.com:a@example.org",
		"a＠example.org@example.com",
		"a(b)@example.com", "a@example.org,b@example.com", "a@example.com> NOTIFY=NEVER",
		"a\r\nb@example.com", "|a@example.com", "a\xff@example.com",
	} {
		if allowed, others := list.split([]string{address}); len(allowed) != 0 || len(others) != 1 {
			t.Errorf("%q is allowed, as %q", address, allowed)
		}
	}
	for _, entry := range []string{
		"*", "*@*", "*@", "*@*.example.com", "a*@example.com", "example.com", "a@example.com b@example.com",
	} {
		if _, err := ParseAllowList([]string{entry}); err == nil {
			t.Errorf("the entry %q is accepted", entry)
		}
	}
}

func TestServerURLs(t *testing.T) {
	for url, want := range map[string]string{
		"smtp://mail.example.com":                "mail.example.com:587",
		"SMTPS://mail.example.com/":              "mail.example.com:465",
		" mail:25 ":                              "mail:25",
		"smtp://ops@example.com:p@ss@[::1]:2525": "[::1]:2525",

		"": "", "http://mail": "", "smtp://mail:0": "", "smtp://mail:99999": "", "smtp://mail?tls=no": "",
		"smtp://ops:12/34@mail": "", "smtp://ops:12#34@mail": "", "smtp://ops:12?34@mail": "",
	} {
		var server Server
		if err := server.UnmarshalText([]byte(url)); (err != nil) != (want == "") || err == nil && server.String() != want {
			t.Errorf("%q = %s, %v; want %q", url, server, err, want)
		}
	}
}
