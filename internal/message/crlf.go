package message

import "bytes"

// CRLFSize is the mail's size once every line ends in CRLF, as IMAP and POP3 send it.
func (s *Summary) CRLFSize() int64 { return s.Size + s.BareLFs }

// CountBareLFs counts the line ends that have no CR in a piece of a mail. before is the byte before the piece, or 0.
func CountBareLFs(piece []byte, before byte) (count int64) {
	for {
		i := bytes.IndexByte(piece, '\n')
		if i < 0 {
			return count
		}
		if i > 0 {
			before = piece[i-1]
		}
		if before != '\r' {
			count++
		}
		piece = piece[i+1:]
		before = '\n'
	}
}

// WithCRLF copies a mail, with each bare LF turned into CRLF.
func WithCRLF(raw []byte) []byte {
	out := make([]byte, 0, int64(len(raw))+CountBareLFs(raw, 0))
	for line := range bytes.Lines(raw) {
		text, hasLF := bytes.CutSuffix(line, []byte("\n"))
		if hasLF && !bytes.HasSuffix(text, []byte("\r")) {
			out = append(out, text...)
			out = append(out, "\r\n"...)
		} else {
			out = append(out, line...)
		}
	}
	return out
}
