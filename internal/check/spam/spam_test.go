package spam

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"reflect"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/message"
)

// The real servers are tested in e2e/spam.test.mjs. These stand-ins give the answers that are hard to get from them.

const mail = "Subject: Hi\r\n\r\nHello\r\n"

func spamd(t *testing.T, answer string) Server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		request := textproto.NewReader(bufio.NewReader(conn))
		_, _ = request.ReadLine()
		_, _ = request.ReadMIMEHeader()
		_, _ = io.CopyN(io.Discard, request.R, int64(len(mail)))
		_, _ = io.WriteString(conn, answer)
	}()
	return SpamAssassin(listener.Addr().String())
}

func rspamd(t *testing.T, status int, answer string) Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, answer)
	}))
	t.Cleanup(server.Close)
	return Rspamd(server.Listener.Addr().String())
}

func TestOnlyTheLastTableOfAReportIsRead(t *testing.T) {
	got, err := spamd(t, "SPAMD/1.1 0 EX_OK\r\nSpam: False ; -0.5 / 5.0\r\n\r\nContent preview:\n---- ---\n 9.0 FORGED Not a rule\n\n"+
		" pts rule name              description\n---- ---------------------- -----------\n"+
		"-1.0 TRUSTED                Passed through\n 0.5 IMAGES                 HTML: images with\n                            400 bytes of words\n\n",
	).Score(t.Context(), []byte(mail), message.Envelope{})
	want := Report{"SpamAssassin", -0.5, 5, false, []Rule{{"IMAGES", 0.5, "HTML: images with 400 bytes of words"}, {"TRUSTED", -1, "Passed through"}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnAnswerWithoutAScoreIsAnError(t *testing.T) {
	for _, tt := range []struct {
		server Server
		want   string
	}{
		{spamd(t, "SPAMD/1.0 76 Bad header line\r\n"), "76 Bad header line"},
		{spamd(t, ""), `answered ""`},
		{rspamd(t, http.StatusForbidden, `{"error":"Unauthorized"}`), "Unauthorized"},
		{rspamd(t, http.StatusOK, "<html>"), "<html>"},
	} {
		if _, err := tt.server.Score(t.Context(), []byte(mail), message.Envelope{}); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("error = %v, want %q", err, tt.want)
		}
	}
}
