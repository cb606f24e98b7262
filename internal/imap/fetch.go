package imap

import (
	"slices"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"

	"github.com/catcher-mail/catcher/internal/message"
)

// fetchBatch is how many mails are looked up, and marked as seen, at a time.
const fetchBatch = 64

// Fetch passes over mail that has been deleted but not yet reported, as RFC 2180 section 4.1 allows.
func (s *session) Fetch(w *imapserver.FetchWriter, set imap.NumSet, options *imap.FetchOptions) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(options.BinarySection)+len(options.BinarySectionSize) > 0 {
		return no(imap.ResponseCodeCannot, "BINARY is not offered; fetch BODY")
	}
	box := s.selected
	places := box.indexes(set)
	if !needsContent(options) && !options.Envelope && !options.InternalDate && !options.RFC822Size {
		return box.writeFlags(w, places, options)
	}
	marks := !box.readOnly && slices.ContainsFunc(options.BodySection, func(s *imap.FetchItemBodySection) bool { return !s.Peek })
	for batch := range slices.Chunk(places, fetchBatch) {
		var unseen []int
		if marks {
			unseen = slices.DeleteFunc(slices.Clone(batch), func(place int) bool { return hasFlag(box.Entries[place], imap.FlagSeen) })
		}
		if err := box.Change(s.ctx, unseen, flagChange(imap.StoreFlagsAdd, imap.FlagSeen)); err != nil {
			return s.clientError(err)
		}
		summaries, err := box.Summaries(batch)
		if err != nil {
			return s.clientError(err)
		}
		for _, summary := range summaries {
			place, _ := box.Place(summary.Seq)
			items := *options
			items.Flags = items.Flags || slices.Contains(unseen, place) // in the same reply: imaplib's callers read only the first
			if err := s.fetchOne(w, place, summary, &items); err != nil {
				return err
			}
		}
	}
	return nil
}

func needsContent(options *imap.FetchOptions) bool {
	return options.BodyStructure != nil || len(options.BodySection) > 0
}

func (s *session) fetchOne(w *imapserver.FetchWriter, place int, summary *message.Summary, options *imap.FetchOptions) error {
	box := s.selected
	if needsContent(options) && (box.last == nil || box.last.seq != summary.Seq) {
		content, found, err := box.Content(summary)
		if err != nil || !found {
			return s.clientError(err)
		}
		box.last = newMail(summary.Seq, content)
	}
	var head *message.Head
	if options.Envelope {
		opened := s.box.Open(summary)
		if head = opened.Head(); opened.Err() != nil {
			_, _, err := box.Content(summary) // tells a deleted mail from a failure
			return s.clientError(err)
		}
	}

	reply := box.reply(w, place, options)
	if options.InternalDate {
		reply.WriteInternalDate(summary.ReceivedAt.UTC())
	}
	if options.RFC822Size {
		reply.WriteRFC822Size(summary.CRLFSize())
	}
	if options.Envelope {
		reply.WriteEnvelope(envelope(head))
	}
	if options.BodyStructure != nil {
		reply.WriteBodyStructure(box.last.root().structure())
	}
	for _, section := range options.BodySection {
		content := box.last.section(section)
		literal := reply.WriteBodySection(section, int64(len(content)))
		_, _ = literal.Write(content) // the reply's Close reports a broken connection
		_ = literal.Close()
	}
	return reply.Close()
}

// reply starts a FETCH reply with what the folder itself knows.
func (box *selection) reply(w *imapserver.FetchWriter, place int, options *imap.FetchOptions) *imapserver.FetchResponseWriter {
	reply := w.CreateMessage(uint32(place + 1))
	if options.UID {
		reply.WriteUID(imap.UID(box.Entries[place].Seq))
	}
	if options.Flags {
		reply.WriteFlags(flagsOf(box.Entries[place]))
	}
	return reply
}

func (box *selection) writeFlags(w *imapserver.FetchWriter, places []int, options *imap.FetchOptions) error {
	for _, place := range places {
		if err := box.reply(w, place, options).Close(); err != nil {
			return err
		}
	}
	return nil
}
