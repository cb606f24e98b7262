package pop3

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"io"
	"net"
	"strings"

	"github.com/catcher-mail/catcher/internal/xoauth2"
)

// maxLineLength has room for an OAuth token.
const maxLineLength = 16 << 10

// oauthConn rewrites AUTH XOAUTH2 to AUTH PLAIN, the only mechanism that go-pop3 has. The token becomes the password.
// It passes on one line at a time, so the library has answered all earlier commands when it asks for a response.
type oauthConn struct {
	net.Conn
	lines  *bufio.Scanner
	unread string // the rest of the current line
}

func newOAuthConn(conn net.Conn) *oauthConn {
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, maxLineLength)
	lines.Split(scanWholeLines)
	return &oauthConn{Conn: conn, lines: lines}
}

// scanWholeLines drops a last line that has no line end, since a cut-off QUIT must not remove mail.
func scanWholeLines(data []byte, _ bool) (advance int, line []byte, err error) {
	return bufio.ScanLines(data, false)
}

func (c *oauthConn) Read(p []byte) (int, error) {
	if c.unread == "" {
		command, err := c.readCommand()
		if err != nil {
			return 0, err
		}
		c.unread = command + "\r\n"
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

func (c *oauthConn) readLine() (string, error) {
	if !c.lines.Scan() {
		return "", cmp.Or(c.lines.Err(), io.EOF)
	}
	return c.lines.Text(), nil
}

func (c *oauthConn) readCommand() (string, error) {
	line, err := c.readLine()
	words := strings.Fields(line)
	if len(words) < 2 || !strings.EqualFold(words[0], "AUTH") || !strings.EqualFold(words[1], "XOAUTH2") {
		return line, err
	}
	if len(words) > 2 {
		return plainCommand(words[2]), nil
	}
	if _, err := io.WriteString(c.Conn, "+ \r\n"); err != nil {
		return "", err
	}
	response, err := c.readLine()
	return plainCommand(response), err
}

// plainCommand returns the AUTH PLAIN command with the credentials of an XOAUTH2 response.
func plainCommand(response string) string {
	decoded, err := base64.StdEncoding.DecodeString(response)
	if err != nil {
		return "AUTH PLAIN *" // aborts the exchange
	}
	user, token := xoauth2.Parse(string(decoded))
	return "AUTH PLAIN " + base64.StdEncoding.EncodeToString([]byte("\x00"+user+"\x00"+token))
}
