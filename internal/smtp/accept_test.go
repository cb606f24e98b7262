package smtp_test

import (
	"net"
	"strings"
	"syscall"
	"testing"

	"github.com/catcher-mail/catcher/internal/handoff"
	"github.com/catcher-mail/catcher/internal/match"
)

// exhaustedOnce fails its first Accept as the system does when the process has no file descriptor left.
type exhaustedOnce struct {
	net.Listener
	hasFailed bool
}

func (l *exhaustedOnce) Accept() (net.Conn, error) {
	if l.hasFailed {
		return l.Listener.Accept()
	}
	l.hasFailed = true
	return nil, &net.OpError{Op: "accept", Err: syscall.EMFILE}
}

func TestAVerdictSaysThatASenderCouldNotBeAccepted(t *testing.T) {
	exhaust := func(l net.Listener) net.Listener { return &exhaustedOnce{Listener: l} }
	srv := start(t, setup{wrapListener: exhaust, wantErrorLog: true})
	srv.dial(t) // the greeting shows that the failure is past

	request := handoff.ClaimRequest{Spec: match.Spec{To: "reader@example.com", Since: "2020-01-01T00:00:00Z"}, WaitMs: new(int64(0))}
	receipt, err := srv.services.Claims.Claim(t.Context(), request)
	must(t, err)
	if !receipt.Retryable || !strings.Contains(receipt.Explanation, "too many open files") {
		t.Errorf("got %s: %s", receipt.Verdict, receipt.Explanation)
	}
}
