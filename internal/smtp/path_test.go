package smtp

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

var pathCases = []struct{ arg, address, warning, refusal string }{
	{arg: "TO:<Reader+x@Example.com>", address: "Reader+x@Example.com"},
	{arg: "to:<reader@localhost> notify=NEVER ORCPT=rfc822;a=b@example.com", address: "reader@localhost"},
	{arg: `TO:<"help desk"@example.com>`, address: `"help desk"@example.com`},
	{arg: `TO:<"a>\"<b"@example.com>`, address: `"a>\"<b"@example.com`},
	{arg: "TO:<reader@[192.0.2.1]>", address: "reader@[192.0.2.1]"},
	{arg: "TO:<reader@[IPv6:2001:db8::1]>", address: "reader@[IPv6:2001:db8::1]"},
	{arg: "TO:<läsare@exämple.com>", address: "läsare@exämple.com"},
	{arg: "TO:<Postmaster>", address: "Postmaster"},
	{arg: "TO:<@a.example.com,@b.example.com:reader@example.com>", address: "reader@example.com"},

	{arg: "TO: <reader@example.com>", address: "reader@example.com", warning: `should read "RCPT TO:<reader@example.com>"`},
	{arg: "TO <reader@example.com>", address: "reader@example.com", warning: "should read"},
	{arg: "TO:reader@example.com", address: "reader@example.com", warning: "should read"},
	{arg: "TO:reader@example.com ORCPT=<>", address: "reader@example.com", warning: "should read"},
	{arg: "TO:< reader@example.com >", address: "reader@example.com", warning: "should read"},
	{arg: "TO:<reader@example.com", address: "reader@example.com", warning: "should read"},
	{arg: "TO:<<reader@example.com>> NOTIFY=NEVER", address: "reader@example.com", warning: "should read"},
	{arg: "TO:<Help Desk <reader@example.com>>", address: "reader@example.com", warning: "should read"},
	{arg: `TO:"Desk <2>" <reader@example.com>`, address: "reader@example.com", warning: "should read"},
	{arg: "TO:=?utf-8?q?Desk?=<reader@example.com>", address: "reader@example.com", warning: "should read"},
	{arg: `TO:<19" Racks <reader@example.com>>`, address: "reader@example.com", warning: "should read"},
	{arg: "TO:<root>", address: "root", warning: "no domain"},
	{arg: "TO:<a..b@example.com>", address: "a..b@example.com", warning: "malformed"},
	{arg: "TO:<a b@example.com>", address: "a b@example.com", warning: "malformed"},
	{arg: "TO:<l\xe4sare@example.com>", address: "l\uFFFDsare@example.com", warning: "not UTF-8"},
	{
		arg:     "TO:<" + strings.Repeat("a", 65) + "@example.com>",
		address: strings.Repeat("a", 65) + "@example.com",
		warning: "64 bytes",
	},
	{arg: "TO:<reader@example.com> X-A=1=2", address: "reader@example.com", warning: `"X-A=1=2"`},

	{arg: "", refusal: "want RCPT TO:<address>"},
	{arg: "TO:<>", refusal: "empty"},
	{arg: "TO:<reader@example.com\rX-Injected: 1>", refusal: "control character"},
	{arg: "TO:<\"a\x00\"@example.com>", refusal: "control character"},
	{arg: "TO:<" + strings.Repeat("a", maxAddress) + "@example.com>", refusal: "longer than"},
}

func TestParsePath(t *testing.T) {
	for _, tt := range pathCases {
		got := parsePath(rcptSyntax, tt.arg)
		if tt.refusal != "" {
			if got.err == nil || !strings.Contains(got.err.Error(), tt.refusal) {
				t.Errorf("%q: error = %v, want %q", tt.arg, got.err, tt.refusal)
			}
			continue
		}
		if got.err != nil || got.address != tt.address {
			t.Errorf("%q: address = %q, error = %v; want %q", tt.arg, got.address, got.err, tt.address)
		}
		if tt.warning == "" && len(got.warnings) > 0 ||
			tt.warning != "" && (len(got.warnings) != 1 || !strings.Contains(got.warnings[0], tt.warning)) {
			t.Errorf("%q: warnings = %q, want %q", tt.arg, got.warnings, tt.warning)
		}
	}
}

func FuzzParsePath(f *testing.F) {
	for _, tt := range pathCases {
		f.Add(tt.arg)
	}
	f.Fuzz(func(t *testing.T, arg string) {
		got := parsePath(rcptSyntax, arg)
		for _, text := range append(got.warnings, got.address) {
			if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
				t.Errorf("%q is not printable", text)
			}
		}
		if got.err == nil && (got.address == "" || utf8.ValidString(arg) && !strings.Contains(arg, got.address)) {
			t.Errorf("accepted %q, which was not sent", got.address)
		}
	})
}
