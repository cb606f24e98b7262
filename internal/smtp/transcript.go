package smtp

import (
	"bytes"
	"slices"
	"strconv"
)

const (
	clientPrefix      = "C: "
	serverPrefix      = "S: "
	hiddenCredentials = "[credentials hidden]"
	omittedLines      = "[lines left out]\n"

	maxTranscriptLine = 512
	maxSection        = 8 << 10 // bytes of the opening, and of the transaction
)

// transcript is the conversation that belongs to one mail: how the connection opened, then that mail's transaction.
type transcript struct {
	text    []byte
	opening int // where the transaction starts in text, or 0 while there is none
}

func (t *transcript) client(line string) { t.add(clientPrefix, printable(line, maxTranscriptLine)) }
func (t *transcript) server(line string) { t.add(serverPrefix, line) }
func (t *transcript) String() string     { return string(t.text) }

// content stands for a mail's content, of which only the size is kept.
func (t *transcript) content(size int64) {
	t.add(clientPrefix, "["+strconv.FormatInt(size, 10)+" bytes]")
}

// beginTransaction drops the previous transaction's lines.
func (t *transcript) beginTransaction() {
	t.resumeOpening()
	t.opening = len(t.text)
}

// resumeOpening drops the previous transaction's lines, and makes the next ones part of every later mail's transcript.
func (t *transcript) resumeOpening() {
	if t.opening > 0 {
		t.text = t.text[:t.opening]
		t.opening = 0
	}
}

func (t *transcript) add(prefix, line string) {
	if t.text == nil {
		t.text = make([]byte, 0, 1024) // enough for an ordinary mail
	}
	t.text = append(t.text, prefix...)
	t.text = append(t.text, line...)
	t.text = append(t.text, '\n')
	if len(t.text)-t.opening > maxSection {
		// Cut the middle: the start says who is sending, and the end how it went.
		from := t.lineAfter(t.opening + maxSection/4)
		to := t.lineAfter(len(t.text) - maxSection/4)
		t.text = slices.Replace(t.text, from, to, []byte(omittedLines)...)
	}
}

func (t *transcript) lineAfter(offset int) int {
	return offset + bytes.IndexByte(t.text[offset:], '\n') + 1
}
