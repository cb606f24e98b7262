package smtp

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

var dotCases = []struct{ name, sent, want string }{
	{"empty", "", ""},
	{"one blank line", "\r\n", "\r\n"},
	{"stuffed first line", "..a\r\n", ".a\r\n"},
	{"stuffed lone dot", "a\r\n..\r\nb\r\n", "a\r\n.\r\nb\r\n"},
	{"only one dot goes", "a\r\n....\r\n", "a\r\n...\r\n"},
	{"a sender that forgot to stuff loses the dot", "a\r\n.b\r\n", "a\r\nb\r\n"},
	{"stuffed after a bare LF", "a\n..b\n..\n\r\n", "a\n.b\n.\n\r\n"},
	{"not stuffed after a bare LF", "a\n.b\r\n", "a\n.b\r\n"},
	{"LF dot LF", "a\n.\nb\r\n", "a\n.\nb\r\n"},
	{"LF dot CRLF", "a\n.\r\nb\r\n", "a\n.\r\nb\r\n"},
	{"CRLF dot LF", "a\r\n.\nb\r\n", "a\r\n.\nb\r\n"},
	{"CR dot CR", "a\r.\rb\r\n", "a\r.\rb\r\n"},
	{"CR dot CRLF", "a\r.\r\nb\r\n", "a\r.\r\nb\r\n"},
	{"CRLF dot CR", "a\r\n.\rb\r\n", "a\r\n\rb\r\n"},
	{"CRLF NUL dot CRLF", "a\r\n\x00.\r\nb\r\n", "a\r\n\x00.\r\nb\r\n"},
	{"doubled CR before the end", "a\r\r\n", "a\r\r\n"},
}

// readDots reads input through the smallest buffer, in reads of size bytes, and returns what it left unread.
func readDots(input io.Reader, size int) (content, rest string, err error) {
	in := bufio.NewReaderSize(input, 16)
	var out strings.Builder
	_, err = io.CopyBuffer(&out, newDotReader(in), make([]byte, size))
	unread, _ := io.ReadAll(in)
	return out.String(), string(unread), err
}

func TestDotReaderWhereverReadsAreCut(t *testing.T) {
	for _, tt := range dotCases {
		t.Run(tt.name, func(t *testing.T) {
			whole := tt.sent + ".\r\n"
			for cut := range len(whole) {
				for _, size := range []int{1, 2, 3, 64} {
					input := io.MultiReader(strings.NewReader(whole[:cut]), strings.NewReader(whole[cut:]+"QUIT"))
					if got, rest, err := readDots(input, size); got != tt.want || rest != "QUIT" || err != nil {
						t.Fatalf("cut at %d, reads of %d: got %q, left %q, error %v", cut, size, got, rest, err)
					}
				}
				if _, _, err := readDots(strings.NewReader(whole[:cut]), 64); !errors.Is(err, io.ErrUnexpectedEOF) {
					t.Fatalf("ended at %d: error = %v", cut, err)
				}
			}
		})
	}
}

// unstuffByLines is the slow and plain statement of what dotReader does.
func unstuffByLines(input string) (content, rest string, ended bool) {
	end := strings.Index("\r\n"+input, "\r\n.\r\n")
	if end < 0 {
		return "", "", false
	}
	var out strings.Builder
	afterCRLF := true
	for line := range strings.Lines(input[:end]) {
		if strings.HasPrefix(line, "..") || afterCRLF && line != ".\n" {
			out.WriteString(strings.TrimPrefix(line, "."))
		} else {
			out.WriteString(line)
		}
		afterCRLF = strings.HasSuffix(line, "\r\n")
	}
	return out.String(), input[end+len(".\r\n"):], true
}

func FuzzDotReader(f *testing.F) {
	for _, tt := range dotCases {
		f.Add(tt.sent+".\r\nQUIT\r\n", uint8(3))
	}
	f.Fuzz(func(t *testing.T, input string, size uint8) {
		want, wantRest, ended := unstuffByLines(input)
		for _, source := range []io.Reader{strings.NewReader(input), iotest.OneByteReader(strings.NewReader(input))} {
			got, rest, err := readDots(source, int(size)+1)
			if ended != (err == nil) || ended && (got != want || rest != wantRest) {
				t.Fatalf("got %q, left %q, error %v; want %q, left %q, ended %t", got, rest, err, want, wantRest, ended)
			}
		}
	})
}
