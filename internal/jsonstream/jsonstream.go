// Package jsonstream writes JSON of any length in little memory.
//
// encoding/json builds a whole answer in memory, and JSON libraries that stream still buffer each string. One mail's
// HTML can be a string of 50 MB, and several times that once it is escaped. So this package takes a long value apart,
// and has encoding/json encode each short piece.
package jsonstream

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"reflect"
	"sync"
	"unicode/utf8"
)

// pieceSize is about the most data that encoding/json is given at once.
const pieceSize = 64 << 10

// List is a JSON array whose items are made while it is written. Only an Encoder can write it.
type List[T any] iter.Seq2[T, error]

// Map makes a List by converting each item.
func Map[From, To any](items iter.Seq2[From, error], convert func(From) To) List[To] {
	return func(yield func(To, error) bool) {
		for item, err := range items {
			var converted To
			if err == nil {
				converted = convert(item)
			}
			if !yield(converted, err) {
				return
			}
		}
	}
}

// Text is a JSON string that is held as bytes, which saves a copy.
type Text []byte

// MarshalText implements encoding.TextMarshaler.
func (t Text) MarshalText() ([]byte, error) { return t, nil }

// Encoder writes the same bytes as a json.Encoder. After an error, part of the value may have been written.
type Encoder struct {
	EscapeHTML bool
}

var buffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, pieceSize) }}

// Encode writes a value and a line feed.
func (e Encoder) Encode(w io.Writer, value any) error {
	if isShort(reflect.ValueOf(value)) {
		return e.standard(w).Encode(value)
	}
	buffered := buffers.Get().(*bufio.Writer)
	buffered.Reset(w)
	defer buffers.Put(buffered)
	defer buffered.Reset(nil)

	s := &stream{out: buffered}
	s.pieceEncoder = e.standard(&s.piece)
	if err := s.writeValue(reflect.ValueOf(value)); err != nil {
		return err
	}
	s.writeSyntax("\n")
	return buffered.Flush()
}

func (e Encoder) standard(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(e.EscapeHTML)
	return encoder
}

// stream is one long value being written.
type stream struct {
	out          *bufio.Writer
	piece        bytes.Buffer
	pieceEncoder *json.Encoder // writes to piece
}

func (s *stream) writeValue(v reflect.Value) error {
	if isShort(v) {
		return s.writePiece(v.Interface())
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return s.writeValue(v.Elem())
	case reflect.String:
		return writeString(s, v.String())
	case reflect.Struct:
		return s.writeObject(structMembers(v))
	case reflect.Map:
		return s.writeObject(mapMembers(v))
	case reflect.Func:
		return s.writeArray(listItems(v))
	}
	if v.Type() == textType {
		return writeString(s, v.Bytes())
	}
	return s.writeArray(sliceItems(v))
}

// writeSyntax leaves an error to the next write, since a bufio.Writer keeps it.
func (s *stream) writeSyntax(text string) { _, _ = s.out.WriteString(text) }

// encodePiece returns JSON that is valid until the next call.
func (s *stream) encodePiece(value any) ([]byte, error) {
	s.piece.Reset()
	err := s.pieceEncoder.Encode(value)
	return bytes.TrimSuffix(s.piece.Bytes(), []byte("\n")), err
}

func (s *stream) writePiece(value any) error {
	encoded, err := s.encodePiece(value)
	if err != nil {
		return err
	}
	_, err = s.out.Write(encoded)
	return err
}

func writeString[S string | []byte](s *stream, text S) error {
	s.writeSyntax(`"`)
	for len(text) > 0 {
		end := pieceEnd(text)
		quoted, err := s.encodePiece(string(text[:end]))
		if err != nil {
			return err
		}
		if _, err := s.out.Write(quoted[1 : len(quoted)-1]); err != nil {
			return err
		}
		text = text[end:]
	}
	s.writeSyntax(`"`)
	return nil
}

// pieceEnd returns the length of a text's first piece, which does not end inside a character.
func pieceEnd[S string | []byte](text S) int {
	if len(text) <= pieceSize {
		return len(text)
	}
	for end := pieceSize; end > pieceSize-utf8.UTFMax; end-- {
		if utf8.RuneStart(text[end]) {
			return end
		}
	}
	return pieceSize // the bytes here are not UTF-8
}

func (s *stream) writeObject(members []member) error {
	s.writeSyntax("{")
	for i, m := range members {
		if i > 0 {
			s.writeSyntax(",")
		}
		if err := s.writePiece(m.name); err != nil {
			return err
		}
		s.writeSyntax(":")
		if err := s.writeValue(m.value); err != nil {
			return err
		}
	}
	s.writeSyntax("}")
	return nil
}

func (s *stream) writeArray(items iter.Seq2[reflect.Value, error]) error {
	s.writeSyntax("[")
	separator := ""
	for item, err := range items {
		if err != nil {
			return err
		}
		s.writeSyntax(separator)
		separator = ","
		if err := s.writeValue(item); err != nil {
			return err
		}
	}
	s.writeSyntax("]")
	return nil
}
