package imap

import (
	"context"
	"errors"
	"slices"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// fetchBatchSize is how many mails are looked up, and marked as seen, at a time.
const fetchBatchSize = 64

// Fetch skips mail that has been deleted but not yet reported, as RFC 2180 section 4.1 allows.
func (s *session) Fetch(w *imapserver.FetchWriter, set imap.NumSet, options *imap.FetchOptions) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(options.BinarySection)+len(options.BinarySectionSize) > 0 {
		return no(imap.ResponseCodeCannot, "BINARY is not offered; fetch BODY")
	}
	indexes := s.selected.indexes(set)
	if !needsSummary(options) {
		return s.selected.writeFlags(w, indexes, options)
	}
	for batch := range slices.Chunk(indexes, fetchBatchSize) {
		if err := s.fetchBatch(w, batch, options); err != nil {
			return err
		}
	}
	return nil
}

func needsSummary(options *imap.FetchOptions) bool {
	return needsContent(options) || options.Envelope || options.InternalDate || options.RFC822Size
}

func needsContent(options *imap.FetchOptions) bool {
	return options.BodyStructure != nil || len(options.BodySection) > 0
}

// marksSeen reports whether a fetch has a BODY[...] that is not a BODY.PEEK[...].
func marksSeen(options *imap.FetchOptions) bool {
	return slices.ContainsFunc(options.BodySection, func(s *imap.FetchItemBodySection) bool { return !s.Peek })
}

func (s *session) fetchBatch(w *imapserver.FetchWriter, indexes []int, options *imap.FetchOptions) error {
	selected := s.selected
	var newlySeen []int
	if marksSeen(options) && !selected.readOnly {
		newlySeen = selected.unseenAmong(indexes)
	}
	if err := selected.Change(s.ctx, newlySeen, flagChange(imap.StoreFlagsAdd, imap.FlagSeen)); err != nil {
		return s.clientError(err)
	}
	for summary, err := range selected.Summaries(indexes) {
		if err != nil {
			return s.clientError(err)
		}
		index, _ := selected.Index(summary.Seq)
		items := *options
		if slices.Contains(newlySeen, index) {
			items.Flags = true // in the same reply, because imaplib's callers read only the first
		}
		if err := s.fetchOne(w, index, summary, &items); err != nil {
			return err
		}
	}
	return nil
}

func (selected *selection) unseenAmong(indexes []int) []int {
	var unseen []int
	for _, index := range indexes {
		if !hasFlag(selected.Entries.At(index), imap.FlagSeen) {
			unseen = append(unseen, index)
		}
	}
	return unseen
}

func (s *session) fetchOne(
	w *imapserver.FetchWriter, index int, summary *message.Summary, options *imap.FetchOptions,
) error {
	selected := s.selected
	isLoaded := selected.last != nil && selected.last.seq == summary.Seq
	if needsContent(options) && !isLoaded {
		selected.last = nil
		replying, done := context.WithCancel(s.ctx)
		defer done()
		if err := selected.Reserve(replying, summary); err != nil {
			return s.clientError(err)
		}
		content, found, err := selected.Content(summary)
		if err != nil || !found {
			return s.clientError(err)
		}
		selected.last = newFetchedMail(summary.Seq, content)
	}
	var head *message.Head
	if options.Envelope {
		loaded, err := s.mails.Load(s.ctx, summary, match.PartHead)
		if errors.Is(err, mail.ErrNotFound) {
			return nil
		}
		if err != nil {
			return s.clientError(err)
		}
		head = loaded.Head
	}

	reply := selected.startReply(w, index, options)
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
		reply.WriteBodyStructure(selected.last.root().structure())
	}
	for _, section := range options.BodySection {
		content := selected.last.section(section)
		literal := reply.WriteBodySection(section, int64(len(content)))
		_, _ = literal.Write(content) // the reply's Close reports a broken connection
		_ = literal.Close()
	}
	return reply.Close()
}

// startReply starts a FETCH reply with what the folder itself knows.
func (selected *selection) startReply(
	w *imapserver.FetchWriter, index int, options *imap.FetchOptions,
) *imapserver.FetchResponseWriter {
	reply := w.CreateMessage(uint32(index + 1))
	if options.UID {
		reply.WriteUID(imap.UID(selected.Entries.At(index).Seq))
	}
	if options.Flags {
		reply.WriteFlags(flagsOf(selected.Entries.At(index)))
	}
	return reply
}

func (selected *selection) writeFlags(w *imapserver.FetchWriter, indexes []int, options *imap.FetchOptions) error {
	for _, index := range indexes {
		if err := selected.startReply(w, index, options).Close(); err != nil {
			return err
		}
	}
	return nil
}
