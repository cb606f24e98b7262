package sendmail

import (
	"bufio"
	"bytes"
	"io"
)

// proxy connects the caller's own SMTP dialogue to the server, until the server closes the connection.
func proxy(conn connection, stdin io.Reader, stdout io.Writer) error {
	// Nobody waits for this goroutine: a read of stdin cannot be cancelled, and callers may keep it open after QUIT.
	go func() {
		_ = copyLines(conn, stdin) // a failed write shows in the replies
		_ = conn.CloseWrite()
	}()
	_, err := io.Copy(stdout, conn)
	return err
}

// copyLines ends each line with CRLF. On a pipe LF alone ends a line, even the dot that ends DATA.
func copyLines(to io.Writer, from io.Reader) error {
	lines := bufio.NewReader(from)
	for {
		line, readErr := lines.ReadBytes('\n')
		if len(line) > 0 {
			line = bytes.TrimSuffix(line, []byte("\n"))
			line = bytes.TrimSuffix(line, []byte("\r"))
			if _, err := to.Write(append(line, "\r\n"...)); err != nil {
				return err
			}
		}
		if readErr != nil {
			return readErr
		}
	}
}
