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
		heard     string
		fails     string
	}{
		{"never in the clear unless told", false, "AUTH PLAIN LOGIN", nil, "", "password was not sent"},
		{"PLAIN", true, "AUTH LOGIN PLAIN", []string{"235 Ok"}, "AUTH PLAIN AG9wcwBzZWNyZXQ=", ""},
		{"LOGIN", true, "AUTH login", []string{"334 VXNlcg==", "334 UGFzcw==", "235 Ok"}, "AUTH LOGIN|b3Bz|c2VjcmV0", ""},
		{"neither", true, "AUTH GSSAPI", nil, "", "neither"},
		{"refused with an echo", true, "AUTH PLAIN", []string{"535 Not AG9wcwBzZWNyZXQ="}, "AUTH PLAIN AG9wcwBzZWNyZXQ=|*", "refused with 535"},
		{"STARTTLS is refused", true, "STARTTLS", []string{"454 Not now"}, "STARTTLS", "STARTTLS: 454"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			ours, theirs := net.Pipe()
			heard := make(chan []string)
			go func() {
				heard <- playServer(theirs, append([]string{"220 Hello", "250-Hello\r\n250 " + tt.offers}, tt.replies...))
			}()
			s, err := open(t.Context(), ours, Options{Server: Server{host: "mail.example.com", login: url.UserPassword("ops", "secret")}, PlaintextAuth: tt.plaintext})
			if err == nil {
				s.close()
			}
			if said := fmt.Sprint(err); (err != nil) != (tt.fails != "") || !strings.Contains(said, tt.fails) || strings.Contains(said, "AG9wcw") {
				t.Errorf("error = %v, want %q and no credentials", err, tt.fails)
			}
			if got := strings.Join((<-heard)[1:], "|"); got != tt.heard {
				t.Errorf("after EHLO the server heard %q, want %q", got, tt.heard)
			}
		})
	}
}

// playServer reads one line after each reply, and then hangs up.
func playServer(conn net.Conn, replies []string) (heard []string) {
	defer conn.Close()
	lines := bufio.NewScanner(conn)
	for _, reply := range replies {
		if fmt.Fprint(conn, reply+"\r\n"); lines.Scan() {
			heard = append(heard, lines.Text())
		}
	}
	return heard
}
