package imap

import (
	"context"
	"strings"
	"sync"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"

	"github.com/catcher-mail/catcher/internal/folder"
)

const (
	inboxName = "INBOX"
	delimiter = '/'
)

// session is one connection.
type session struct {
	*Server
	ctx     context.Context
	onClose func()
	account folder.Account

	mu       sync.Mutex // the library does not wait for Idle to return unless the client says DONE
	selected *selection // nil if there is none
}

// selection is the selected mailbox, and the changes that its client has not been sent yet.
type selection struct {
	*folder.Folder
	readOnly bool
	exists   int          // the message count that the client was last sent
	flagged  []int64      // UIDs of mail whose changed flags the client has not been sent
	last     *fetchedMail // clients download a large part in many small fetches
}

func (s *session) Close() error {
	defer s.onClose()
	return s.Unselect()
}

func (s *session) open(name string) (*folder.Folder, error) {
	if !strings.EqualFold(name, inboxName) {
		return nil, no(imap.ResponseCodeNonExistent, "The only mailbox is INBOX")
	}
	opened, err := s.folders.Open(s.account)
	return opened, s.clientError(err)
}

func (s *session) Select(name string, options *imap.SelectOptions) (*imap.SelectData, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	opened, err := s.open(name)
	if err != nil {
		return nil, err
	}
	s.selected = &selection{Folder: opened, readOnly: options.ReadOnly, exists: opened.Entries.Len()}
	data := &imap.SelectData{
		Flags:             systemFlags(),
		NumMessages:       uint32(opened.Entries.Len()),
		FirstUnseenSeqNum: firstUnseen(opened),
		UIDNext:           imap.UID(opened.NextSeq()),
		UIDValidity:       opened.Generation(),
	}
	if !options.ReadOnly {
		data.PermanentFlags = append(systemFlags(), imap.FlagWildcard)
	}
	return data, nil
}

// firstUnseen returns a message number, or 0 if all mail is seen.
func firstUnseen(f *folder.Folder) uint32 {
	for index, entry := range f.Entries.All() {
		if !hasFlag(entry, imap.FlagSeen) {
			return uint32(index + 1)
		}
	}
	return 0
}

func (s *session) Unselect() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.selected = nil
	return nil
}

func (s *session) Status(name string, options *imap.StatusOptions) (*imap.StatusData, error) {
	if options.DeletedStorage {
		return nil, no(imap.ResponseCodeCannot, "There are no quotas")
	}
	folder, err := s.open(name)
	if err != nil {
		return nil, err
	}
	var unseen, deleted uint32
	for _, entry := range folder.Entries.All() {
		if !hasFlag(entry, imap.FlagSeen) {
			unseen++
		}
		if hasFlag(entry, imap.FlagDeleted) {
			deleted++
		}
	}
	var total int64
	if options.Size {
		sizes, err := folder.Sizes()
		if err != nil {
			return nil, s.clientError(err)
		}
		for _, size := range sizes {
			total += size
		}
	}
	return &imap.StatusData{
		Mailbox:     inboxName,
		UIDNext:     imap.UID(folder.NextSeq()),
		UIDValidity: folder.Generation(),
		Size:        &total,
		NumMessages: new(uint32(folder.Entries.Len())),
		NumRecent:   new(uint32),
		NumUnseen:   &unseen,
		NumDeleted:  &deleted,
	}, nil
}

func (s *session) List(w *imapserver.ListWriter, reference string, patterns []string, _ *imap.ListOptions) error {
	if len(patterns) == 0 { // RFC 3501 section 6.3.8: this asks for the delimiter
		return w.WriteList(&imap.ListData{Attrs: []imap.MailboxAttr{imap.MailboxAttrNoSelect}, Delim: delimiter})
	}
	for _, pattern := range patterns {
		if imapserver.MatchList(inboxName, delimiter, reference, strings.ToUpper(pattern)) {
			return w.WriteList(&imap.ListData{
				Attrs:   []imap.MailboxAttr{imap.MailboxAttrNoInferiors},
				Delim:   delimiter,
				Mailbox: inboxName,
			})
		}
	}
	return nil
}

func (s *session) Namespace() (*imap.NamespaceData, error) {
	return &imap.NamespaceData{Personal: []imap.NamespaceDescriptor{{Delim: delimiter}}}, nil
}

// Subscribe stores nothing, since INBOX is always subscribed.
func (s *session) Subscribe(name string) error {
	if strings.EqualFold(name, inboxName) {
		return nil
	}
	return onlyInbox()
}

func (s *session) Unsubscribe(string) error                         { return onlyInbox() }
func (s *session) Create(string, *imap.CreateOptions) error         { return onlyInbox() }
func (s *session) Delete(string) error                              { return onlyInbox() }
func (s *session) Rename(string, string, *imap.RenameOptions) error { return onlyInbox() }
func (s *session) Copy(imap.NumSet, string) (*imap.CopyData, error) { return nil, onlyInbox() }

func (s *session) Move(*imapserver.MoveWriter, imap.NumSet, string) error { return onlyInbox() }

func (s *session) Append(string, imap.LiteralReader, *imap.AppendOptions) (*imap.AppendData, error) {
	return nil, no(imap.ResponseCodeCannot, "catcher takes mail over SMTP or HTTP, not IMAP")
}

func onlyInbox() error {
	return no(imap.ResponseCodeCannot, "catcher has one fixed mailbox for each login, INBOX")
}
