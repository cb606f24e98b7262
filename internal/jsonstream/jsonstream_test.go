package jsonstream

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"
)

type embedded struct {
	ID   string `json:"id"`
	Body string
}

type sample struct {
	embedded
	Text     Text
	Hidden   string    `json:"-"`
	Empty    []string  `json:"empty,omitempty"`
	Zero     time.Time `json:"zero,omitzero"`
	At       time.Time
	Nil      *sample
	Next     *sample `json:"next,omitempty"`
	Headers  map[string][]string
	Raw      json.RawMessage
	Bytes    []byte
	Anything any
	private  string
}

type largestWrite struct {
	bytes.Buffer
	largest int
}

func (w *largestWrite) Write(p []byte) (int, error) {
	w.largest = max(w.largest, len(p))
	return w.Buffer.Write(p)
}

func TestLongValuesGiveTheSameBytesAsEncodingJSON(t *testing.T) {
	for shift := range 5 {
		long := strings.Repeat("x", shift) + strings.Repeat("<é😀\u2028\"\xff\x80\x80\x80\x80\n", pieceSize/4)
		value := sample{
			embedded: embedded{ID: "one", Body: long}, Text: Text(long), Hidden: long, private: long, At: time.Now(),
			Next:     &sample{Anything: slices.Repeat([]any{1, nil, "item"}, pieceSize/8)},
			Headers:  map[string][]string{"b": {long, "short"}, "a<": nil},
			Raw:      json.RawMessage(`"` + strings.Repeat("r", 2*pieceSize) + `"`),
			Bytes:    []byte(long),
			Anything: &embedded{Body: long},
		}
		for _, encoder := range []Encoder{{EscapeHTML: true}, {EscapeHTML: false}} {
			var got, want bytes.Buffer
			if err := errors.Join(encoder.Encode(&got, value), encoder.standard(&want).Encode(value)); err != nil {
				t.Fatal(err)
			}
			if !bytes.Equal(got.Bytes(), want.Bytes()) {
				t.Errorf("shift %d, %+v: %d bytes differ from encoding/json's %d", shift, encoder, got.Len(), want.Len())
			}
		}
	}
}

func TestALongStringIsWrittenInPieces(t *testing.T) {
	var w largestWrite
	value := []sample{{embedded: embedded{Body: strings.Repeat("x", 50*pieceSize)}, Text: make(Text, 50*pieceSize)}}
	if err := (Encoder{}).Encode(&w, value); err != nil || w.largest > 6*pieceSize {
		t.Errorf("the largest write had %d bytes, %v", w.largest, err)
	}
}

func TestListsAreMadeWhileTheyAreWritten(t *testing.T) {
	failure := errors.New("the third item")
	numbers := func(count int) List[int] {
		return func(yield func(int, error) bool) {
			for n := 1; n <= count; n++ {
				if n == 3 {
					yield(0, failure)
					return
				}
				if !yield(n, nil) {
					return
				}
			}
		}
	}
	var out strings.Builder
	err := Encoder{}.Encode(&out, map[string]any{"none": numbers(0), "two": numbers(2)})
	if want := `{"none":[],"two":[1,2]}` + "\n"; err != nil || out.String() != want {
		t.Errorf("got %s, %v", out.String(), err)
	}
	if err := (Encoder{}).Encode(io.Discard, numbers(3)); !errors.Is(err, failure) {
		t.Errorf("a failing list gave %v", err)
	}
}
