package relay

import (
	"bufio"
	"fmt"
	"net"
	"net/url"
	"strings"
	"testing"
)

// The server here is at the far end of a pipe, which has neither TLS nor a loopback address.
func TestLogin(t *testing.T) {
	for _, tt := range []struct {
		name      string
		plaintext bool
		offers    string
		replies   []string
		received  string
		fails     string
	}{
		{"by default never without TLS", false, "AUTH PLAIN LOGIN", nil, "", "password was not sent"},
		{"PLAIN", true, "AUTH LOGIN PLAIN", []string{"235 Ok"}, "AUTH PLAIN AG9wcwBzZWNyZXQ=", ""},
		{"LOGIN", true, "AUTH login", []string{"334 VXNlcg==", "334 UGFzcw==", "235 Ok"}, "AUTH LOGIN|b3Bz|c2VjcmV0", ""},
		{"neither", true, "AUTH GSSAPI", nil, "", "neither"},
		{
			"refused with an echo", true, "AUTH PLAIN", []string{"535 Not AG9wcwBzZWNyZXQ="},
			"AUTH PLAIN AG9wcwBzZWNyZXQ=|*", "refused with 535",
		},
		{"STARTTLS is refused", true, "STARTTLS", []string{"454 Not now"}, "STARTTLS", "STARTTLS: 454"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			ours, theirs := net.Pipe()
			received := make(chan []string)
			replies := append([]string{"220 Hello", "250-Hello\r\n250 " + tt.offers}, tt.replies...)
			go func() { received <- playServer(theirs, replies) }()
			server := Server{host: "mail.example.com", login: url.UserPassword("ops", "secret")}
			c, err := newClient(t.Context(), ours, Options{Server: server, PlaintextAuth: tt.plaintext})
			if err == nil {
				c.close()
			}
			text := fmt.Sprint(err)
			if (err != nil) != (tt.fails != "") || !strings.Contains(text, tt.fails) || strings.Contains(text, "AG9wcw") {
				t.Errorf("error = %v, want %q and no credentials", err, tt.fails)
			}
			if got := strings.Join((<-received)[1:], "|"); got != tt.received {
				t.Errorf("after EHLO the server received %q, want %q", got, tt.received)
			}
		})
	}
}

// playServer reads one line after each reply, and then hangs up.
func playServer(conn net.Conn, replies []string) (received []string) {
	defer conn.Close()
	lines := bufio.NewScanner(conn)
	for _, reply := range replies {
		fmt.Fprint(conn, reply+"\r\n")
		if lines.Scan() {
			received = append(received, lines.Text())
		}
	}
	return received
}
