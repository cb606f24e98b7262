package sendmail

import (
	"bufio"
	"bytes"
	"io"
	"net"
)

// converse joins the caller to the server, until the server hangs up.
func converse(conn *net.TCPConn, stdin io.Reader, stdout io.Writer) error {
	// Nobody waits for this: a read of stdin cannot be broken off, and callers may keep it open after QUIT.
	go func() {
		_ = copyLines(conn, stdin) // a failed write shows in the replies
		_ = conn.CloseWrite()
	}()
	_, err := io.Copy(stdout, conn)
	return err
}

// copyLines ends each line with CRLF, since on a pipe LF alone ends one, the dot that closes DATA included.
func copyLines(to io.Writer, from io.Reader) error {
	for lines := bufio.NewReader(from); ; {
		line, err := lines.ReadBytes('\n')
		if len(line) > 0 {
			line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
			if _, err := to.Write(append(line, "\r\n"...)); err != nil {
				return err
			}
		}
		if err != nil {
			return err
		}
	}
}
