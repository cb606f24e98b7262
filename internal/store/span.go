package store

// Span is a range of sequence numbers, and the end from which to read it.
type Span struct {
	After, UpTo int64
	Newest      bool // newest first
}

// IsEmpty reports whether the span holds no sequence number.
func (s Span) IsEmpty() bool { return s.After >= s.UpTo }

// Past returns what is left of the span once it has been read as far as seq.
func (s Span) Past(seq int64) Span {
	if s.Newest {
		s.UpTo = seq - 1
	} else {
		s.After = seq
	}
	return s
}

func (s Span) order() string {
	if s.Newest {
		return " DESC"
	}
	return ""
}
