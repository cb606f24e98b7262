package smtp

import (
	"io"
	"log/slog"
	"net"
	"net/textproto"
	"strings"
	"testing"

	gosmtp "github.com/emersion/go-smtp"
)

var rewriteCases = []struct {
	line      string
	rewritten string // empty if go-smtp must get the line as sent
}{
	{line: "MAIL FROM:<shop@example.com>"},
	{line: "MAIL FROM:<>"},
	{line: "mail from: <>  size=10 body=8bitmime SMTPUTF8 REQUIRETLS"},
	{line: "MAIL FROM:<shop@example.com> SIZE=4294967295 AUTH=<> RET=HDRS ENVID=a+2Bb"},
	{line: "MAIL FROM:<shop@example.com> AUTH=e+3Dmc2@example.com"},
	{line: "RCPT TO:<Reader+x@Example.com> NOTIFY=SUCCESS,failure ORCPT=rfc822;a+2Bx@example.com"},
	{line: "RCPT TO:<läsare@exämple.com> NOTIFY=NEVER ORCPT=utf-8;läsare@exämple.com"},
	{line: "RCPT TO:<l\xe4sare@example.com>"},
	{line: "RCPT TO:<reader@[IPv6:2001:db8::1]>"},
	{line: "RCPT TO:<@a.example.com:reader@example.com>"},
	{line: "RCPT TO:<Postmaster>"},
	{line: "RCPT TO: <reader@example.com>"},
	{line: "RCPT TO:reader@example.com"},

	{" RCPT\tTO:<reader@example.com>", "RCPT TO:<reader@example.com>"},
	{"RCPT TO <reader@example.com>", "RCPT TO:<reader@example.com>"},
	{"RCPT TO:<Desk <reader@example.com>> NOTIFY=NEVER", "RCPT TO:<reader@example.com> NOTIFY=NEVER"},
	{`RCPT TO:<"help desk"@example.com>`, `RCPT TO:<"\"help desk\""@example.com>`},
	{"RCPT TO:<a b@example.com>", `RCPT TO:<"a b"@example.com>`},
	{"RCPT TO:<root>", "RCPT TO:<root@no-domain.invalid>"},
	{"RCPT TO:<root@>", `RCPT TO:<"root@"@no-domain.invalid>`},
	{"RCPT TO:<root@no-domain.invalid>", `RCPT TO:<"root@no-domain.invalid"@no-domain.invalid>`},
	{"RCPT TO:<a@b> NOTIFY=NEVER,DELAY ORCPT=rfc822;a=b SIZE=1", "RCPT TO:<a@b>"},
	{"MAIL FROM:", "MAIL FROM:<>"},
	{"MAIL FROM:<postmaster>", "MAIL FROM:<postmaster@no-domain.invalid>"},
	{"MAIL FROM:<a@b> X-A=1 SMTPUTF8 BODY=BINARYMIME ENVID=a+b AUTH=x RET=", "MAIL FROM:<a@b> SMTPUTF8"},
	{"MAIL FROM:<a@b> SIZE=4294967296", "MAIL FROM:<a@b> SIZE=4294967295"},
}

// filterPath returns what the line filter makes of a MAIL or RCPT line. ok is false for one that it refuses.
func filterPath(line string) (forwarded string, p path, ok bool) {
	cmd := parseCommand(line)
	syntax := map[string]*pathSyntax{"MAIL": mailSyntax, "RCPT": rcptSyntax}[cmd.verb]
	if syntax == nil {
		return "", path{}, false
	}
	p = parsePath(syntax, cmd.arg)
	return pathCommandForGoSMTP(cmd, p), p, p.err == nil
}

func TestOnlyWhatGoSMTPRefusesOrAltersIsRewritten(t *testing.T) {
	server := startBareGoSMTP(t)
	for _, tt := range rewriteCases {
		forwarded, p, _ := filterPath(tt.line)
		want := tt.rewritten
		if want == "" {
			want = tt.line
		}
		if forwarded != want {
			t.Errorf("%q is forwarded as %q, want %q", tt.line, forwarded, want)
		}
		address, accepted := server.parse(t, tt.line)
		needsRewrite := !accepted || address != p.address
		if needsRewrite != (tt.rewritten != "") {
			t.Errorf("%q as sent: go-smtp accepted it: %t, as %q", tt.line, accepted, address)
		}
	}
}

// FuzzRewrite checks that go-smtp accepts every line that the filter forwards, and reads the sender's address from it.
func FuzzRewrite(f *testing.F) {
	for _, tt := range rewriteCases {
		f.Add(tt.line)
	}
	for _, tt := range pathCases {
		f.Add("RCPT " + tt.arg)
	}
	server := startBareGoSMTP(f)
	f.Fuzz(func(t *testing.T, line string) {
		forwarded, p, ok := filterPath(strings.TrimRight(line, "\r"))
		if !ok || strings.Contains(line, "\n") {
			return
		}
		address, accepted := server.parse(t, forwarded)
		if !accepted || address != p.address {
			t.Errorf("%q, forwarded as %q: accepted %t, address %q, want %q", line, forwarded, accepted, address, p.address)
		}
	})
}

// bareGoSMTP is a connection to go-smtp with our settings but no line filter, and also that connection's session.
type bareGoSMTP struct {
	client    *textproto.Conn
	addresses chan string
}

func startBareGoSMTP(t testing.TB) *bareGoSMTP {
	t.Helper()
	bare := &bareGoSMTP{addresses: make(chan string, 1)}
	ours := &Server{log: slog.New(slog.DiscardHandler)}
	server := ours.newGoSMTPServer(Security{})
	server.Backend = gosmtp.BackendFunc(func(*gosmtp.Conn) (gosmtp.Session, error) { return bare, nil })
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go server.Serve(l) //nolint:errcheck // it ends with Close
	t.Cleanup(func() { server.Close() })

	bare.client, err = textproto.Dial("tcp", l.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := bare.client.ReadResponse(220); err != nil {
		t.Fatal(err)
	}
	bare.send(t, "HELO test")
	return bare
}

func (b *bareGoSMTP) send(t testing.TB, line string) (code int) {
	t.Helper()
	if err := b.client.PrintfLine("%s", line); err != nil {
		t.Fatal(err)
	}
	code, _, err := b.client.ReadResponse(0)
	if err != nil {
		t.Fatal(err)
	}
	return code
}

// parse sends a MAIL or RCPT line, and returns the address that our session would store.
func (b *bareGoSMTP) parse(t testing.TB, line string) (address string, accepted bool) {
	t.Helper()
	b.send(t, "RSET")
	b.send(t, "MAIL FROM:<>")
	<-b.addresses
	if b.send(t, line) != 250 {
		return "", false
	}
	return addressFromGoSMTP(<-b.addresses), true
}

func (b *bareGoSMTP) Mail(from string, _ *gosmtp.MailOptions) error {
	b.addresses <- from
	return nil
}

func (b *bareGoSMTP) Rcpt(to string, _ *gosmtp.RcptOptions) error {
	b.addresses <- to
	return nil
}

func (b *bareGoSMTP) Data(io.Reader) error { return nil }
func (b *bareGoSMTP) Reset()               {}
func (b *bareGoSMTP) Logout() error        { return nil }
