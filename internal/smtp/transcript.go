package smtp

import (
	"bytes"
	"slices"
	"strconv"
)

const (
	hidden = "[credentials hidden]"
	gap    = "[lines left out]\n"

	maxTranscriptLine = 512
	maxSection        = 8 << 10
)

// transcript is the conversation that belongs to one mail: how the connection opened, then that mail's transaction.
type transcript struct {
	text    []byte
	opening int // where the transaction starts in text, or 0 while there is none
}

func (t *transcript) client(line string) { t.add("C: ", printable(line, maxTranscriptLine)) }
func (t *transcript) server(line string) { t.add("S: ", line) }
func (t *transcript) content(size int64) { t.add("C: ", "["+strconv.FormatInt(size, 10)+" bytes]") }
func (t *transcript) String() string     { return string(t.text) }

// beginTransaction drops the previous transaction's lines.
func (t *transcript) beginTransaction() {
	t.resumeOpening()
	t.opening = len(t.text)
}

// resumeOpening does so too, and makes the next lines part of every later mail's transcript.
func (t *transcript) resumeOpening() {
	if t.opening > 0 {
		t.text, t.opening = t.text[:t.opening], 0
	}
}

func (t *transcript) add(speaker, line string) {
	if t.text == nil {
		t.text = make([]byte, 0, 1024) // enough for an ordinary mail
	}
	t.text = append(append(append(t.text, speaker...), line...), '\n')
	if len(t.text)-t.opening > maxSection {
		// The start says who is sending, and the end how it went.
		from, to := t.lineAfter(t.opening+maxSection/4), t.lineAfter(len(t.text)-maxSection/4)
		t.text = slices.Replace(t.text, from, to, []byte(gap)...)
	}
}

func (t *transcript) lineAfter(offset int) int {
	return offset + bytes.IndexByte(t.text[offset:], '\n') + 1
}
