package search

import (
	"cmp"
	"slices"

	"github.com/catcher-mail/catcher/internal/store"
)

const (
	sampleBlocks   = 250     // so that a count fits a byte
	maxSampleBytes = 8 << 20 // of text
	sampleBits     = 18      // grams with the same first bits share a count
)

// sample tells how common each gram is. FTS5 reads the whole list of rows for each gram in a query, so a query is
// fastest with a few rare ones. Any choice of grams finds the same mail.
type sample struct {
	counts [1 << sampleBits]uint8 // how many of the sampled blocks have a gram
	blocks int                    // that had any text
	head   int64                  // the index's head when the sample was taken
	mails  int64                  // how many indexed mails it was taken from
}

func (s *sample) slot(g gram) *uint8 { return &s.counts[g>>(gramBits-sampleBits)] }

// UpdateSample takes a new sample once there are as many new mails in the index as the last one was taken from.
func (ix *Index) UpdateSample() error {
	head := ix.db.Index.Head()
	stored, _ := ix.db.Messages.Counts()
	mails := min(stored, head)
	if mails < sampleBlocks*store.IndexBlockSize {
		ix.sample.Store(nil)
		return nil
	}
	if last := ix.sample.Load(); last != nil && head-last.head < last.mails {
		return nil
	}
	taken, err := ix.takeSample(head, mails)
	if err != nil {
		return err
	}
	ix.sample.Store(taken)
	return nil
}

// takeSample reads blocks at even distances, newest first.
func (ix *Index) takeSample(head, mails int64) (*sample, error) {
	taken := &sample{head: head, mails: mails}
	grams := ix.gramSets.Get().(*gramSet)
	bytes := 0
	for i := int64(0); i < sampleBlocks && bytes < maxSampleBytes; i++ {
		texts, err := ix.db.Index.Texts(store.IndexBlock(head - i*mails/sampleBlocks))
		if err != nil {
			return nil, err
		}
		for _, row := range texts {
			grams.addText(row.Text)
			bytes += len(row.Text)
		}
		taken.addBlock(grams.all)
		grams.reset()
	}
	ix.gramSets.Put(grams)
	return taken, nil
}

func (s *sample) addBlock(grams []gram) {
	if len(grams) == 0 {
		return
	}
	s.blocks++
	for _, g := range grams {
		count := s.slot(g)
		if int(*count) < s.blocks { // two grams of one block can share a count
			*count++
		}
	}
}

// rarest returns the rarest grams: at least minQueryGrams, and enough that few blocks have them all by chance.
func (s *sample) rarest(grams []gram) []gram {
	const minQueryGrams = 4
	const maxFalseHits = 0.5 // reading half a block costs about as much as looking up one more gram
	slices.SortFunc(grams, func(a, b gram) int { return cmp.Or(cmp.Compare(*s.slot(a), *s.slot(b)), cmp.Compare(a, b)) })
	grams = slices.Compact(grams)
	grams = grams[:min(len(grams), maxQueryGrams)]
	falseHits := float64(s.mails) / store.IndexBlockSize // the blocks expected to have all grams so far
	for i, g := range grams {
		if i >= minQueryGrams && falseHits < maxFalseHits {
			return grams[:i]
		}
		// A gram that the sample lacks may still be in other blocks, hence the 1.
		falseHits *= (float64(*s.slot(g)) + 1) / float64(s.blocks+1)
	}
	return grams
}
