package folder

import (
	"iter"
	"slices"
)

// Entries is a folder's mail, oldest first. Every client has its own, so it takes only 12 bytes for each mail.
type Entries struct {
	seqs   []int64
	states []uint32 // for each mail, an index into distinct

	distinct     []state
	stateIndexes map[state]uint32
}

// state is an Entry without its Seq. Most mail is in one of very few.
type state struct {
	flags   string
	removed bool
}

// Len is the number of entries.
func (es *Entries) Len() int { return len(es.seqs) }

// At returns the entry at an index.
func (es *Entries) At(index int) Entry {
	s := es.distinct[es.states[index]]
	return Entry{Seq: es.seqs[index], Flags: s.flags, Removed: s.removed}
}

// All yields each entry with its index.
func (es *Entries) All() iter.Seq2[int, Entry] {
	return func(yield func(int, Entry) bool) {
		for index := range es.seqs {
			if !yield(index, es.At(index)) {
				return
			}
		}
	}
}

func (es *Entries) append(entries []Entry) {
	es.seqs = slices.Grow(es.seqs, len(entries))
	es.states = slices.Grow(es.states, len(entries))
	for _, entry := range entries {
		es.seqs = append(es.seqs, entry.Seq)
		es.states = append(es.states, es.stateIndex(entry))
	}
}

func (es *Entries) set(index int, entry Entry) { es.states[index] = es.stateIndex(entry) }

func (es *Entries) stateIndex(entry Entry) uint32 {
	s := state{flags: entry.Flags, removed: entry.Removed}
	index, known := es.stateIndexes[s]
	if known {
		return index
	}
	if es.stateIndexes == nil {
		es.stateIndexes = map[state]uint32{}
	}
	index = uint32(len(es.distinct))
	es.distinct = append(es.distinct, s)
	es.stateIndexes[s] = index
	return index
}

// dropRemoved returns the indexes that the dropped entries had, in order.
func (es *Entries) dropRemoved() (dropped []int) {
	kept := 0
	for index, entry := range es.All() {
		if entry.Removed {
			dropped = append(dropped, index)
			continue
		}
		es.seqs[kept] = es.seqs[index]
		es.states[kept] = es.states[index]
		kept++
	}
	es.seqs = es.seqs[:kept]
	es.states = es.states[:kept]
	return dropped
}
