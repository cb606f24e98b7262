package pop3

import (
	"bytes"
	"context"
	"io"
	"maps"
	"slices"

	"github.com/migadu/go-pop3/pop3"
	"github.com/migadu/go-pop3/pop3server"

	"github.com/catcher-mail/catcher/internal/inbox"
)

// session is one connection. It sees the mail that was there at its login, and locks nobody out.
type session struct {
	*Server
	ctx     context.Context
	folder  *inbox.Folder
	sizes   []int64      // read when first needed
	deleted map[int]bool // by place, which is the message's number less one
}

func (s *session) Login(_ context.Context, user, password string) (err error) {
	account, ok := s.login(user, password)
	if !ok {
		return &pop3server.Error{Code: "AUTH", Message: "Wrong user name or password"}
	}
	s.deleted = map[int]bool{}
	s.folder, err = s.box.OpenFolder(account)
	return s.failed(err)
}

func (s *session) AuthenticateMechanisms() []string { return []string{"PLAIN"} }

func (s *session) AuthenticatePlain(ctx context.Context, _, user, password string) error {
	return s.Login(ctx, user, password)
}

func (s *session) place(number int) (int, error) {
	if number < 1 || number > len(s.folder.Entries) || s.deleted[number-1] {
		return 0, &pop3server.Error{Message: "No such message"}
	}
	return number - 1, nil
}

// listing describes one message or, for number 0, all that are not deleted.
func listing[T any](s *session, number int, describe func(place int) T) ([]T, error) {
	if number != 0 {
		place, err := s.place(number)
		if err != nil {
			return nil, err
		}
		return []T{describe(place)}, nil
	}
	all := make([]T, 0, len(s.folder.Entries))
	for place := range s.folder.Entries {
		if !s.deleted[place] {
			all = append(all, describe(place))
		}
	}
	return all, nil
}

func (s *session) List(_ context.Context, number int) (_ []pop3.MessageInfo, err error) {
	if s.sizes == nil {
		if s.sizes, err = s.folder.Sizes(); err != nil {
			s.sizes = nil
			return nil, s.failed(err)
		}
	}
	return listing(s, number, func(place int) pop3.MessageInfo { return pop3.MessageInfo{Num: place + 1, Size: s.sizes[place]} })
}

func (s *session) Stat(ctx context.Context) (count int, size int64, err error) {
	all, err := s.List(ctx, 0)
	for _, info := range all {
		size += info.Size
	}
	return len(all), size, err
}

func (s *session) Uidl(_ context.Context, number int) ([]pop3.MessageUidl, error) {
	return listing(s, number, func(place int) pop3.MessageUidl {
		return pop3.MessageUidl{Num: place + 1, UniqueID: s.folder.ID(place)}
	})
}

func (s *session) content(number int) ([]byte, error) {
	place, err := s.place(number)
	if err != nil {
		return nil, err
	}
	summaries, err := s.folder.Summaries([]int{place})
	if err != nil {
		return nil, s.failed(err)
	}
	if len(summaries) > 0 {
		if content, found, err := s.folder.Content(summaries[0]); found {
			return content, s.failed(err)
		}
	}
	return nil, &pop3server.Error{Message: "The message has been deleted from catcher"}
}

func (s *session) Retr(_ context.Context, number int) (io.ReadCloser, error) {
	content, err := s.content(number)
	return pop3server.SizedBody(io.NopCloser(bytes.NewReader(content)), int64(len(content))), err
}

func (s *session) Top(_ context.Context, number, bodyLines int) (io.ReadCloser, error) {
	content, err := s.content(number)
	end, inBody := 0, false
	for line := range bytes.Lines(content) {
		if inBody {
			if bodyLines--; bodyLines < 0 {
				break
			}
		}
		end, inBody = end+len(line), inBody || len(bytes.TrimRight(line, "\r\n")) == 0
	}
	return io.NopCloser(bytes.NewReader(content[:end])), err
}

func (s *session) Dele(_ context.Context, number int) error {
	place, err := s.place(number)
	if err == nil {
		s.deleted[place] = true
	}
	return err
}

func (s *session) Rset(context.Context) error {
	clear(s.deleted)
	return nil
}

// Quit alone removes mail (RFC 1939 section 6), and only from this mailbox.
func (s *session) Quit(context.Context) (int, error) {
	return len(s.deleted), s.failed(s.folder.Change(s.ctx, slices.Sorted(maps.Keys(s.deleted)), func(entry inbox.Entry) inbox.Entry {
		entry.Removed = true
		return entry
	}))
}

func (s *session) Noop(context.Context) error { return nil }
func (s *session) Close() error               { return nil }
