package pop3

import (
	"bytes"
	"context"
	"io"
	"maps"
	"slices"

	"github.com/migadu/go-pop3/pop3"
	"github.com/migadu/go-pop3/pop3server"

	"github.com/catcher-mail/catcher/internal/folder"
)

// session is one connection. It sees the mail that was there at its login, and takes no lock on the mailbox.
type session struct {
	*Server
	ctx     context.Context
	folder  *folder.Folder
	sizes   []int64      // read when first needed
	deleted map[int]bool // by index, which is the message number minus 1
}

func (s *session) Login(_ context.Context, user, password string) error {
	account, ok := s.login(user, password)
	if !ok {
		return &pop3server.Error{Code: "AUTH", Message: "Wrong user name or password"}
	}
	folder, err := s.folders.Open(account)
	if err != nil {
		return s.clientError(err)
	}
	s.folder = folder
	s.deleted = map[int]bool{}
	return nil
}

func (s *session) AuthenticateMechanisms() []string { return []string{"PLAIN", "XOAUTH2"} }

func (s *session) AuthenticatePlain(ctx context.Context, _, user, password string) error {
	return s.Login(ctx, user, password)
}

func (s *session) index(number int) (int, error) {
	if number < 1 || number > s.folder.Entries.Len() || s.deleted[number-1] {
		return 0, &pop3server.Error{Message: "No such message"}
	}
	return number - 1, nil
}

// listing describes one message or, for number 0, all that are not deleted.
func listing[T any](s *session, number int, describe func(index int) T) ([]T, error) {
	if number != 0 {
		index, err := s.index(number)
		if err != nil {
			return nil, err
		}
		return []T{describe(index)}, nil
	}
	all := make([]T, 0, s.folder.Entries.Len())
	for index := range s.folder.Entries.All() {
		if !s.deleted[index] {
			all = append(all, describe(index))
		}
	}
	return all, nil
}

func (s *session) List(_ context.Context, number int) ([]pop3.MessageInfo, error) {
	if s.sizes == nil {
		sizes, err := s.folder.Sizes()
		if err != nil {
			return nil, s.clientError(err)
		}
		s.sizes = sizes
	}
	return listing(s, number, func(index int) pop3.MessageInfo {
		return pop3.MessageInfo{Num: index + 1, Size: s.sizes[index]}
	})
}

func (s *session) Stat(ctx context.Context) (count int, size int64, err error) {
	all, err := s.List(ctx, 0)
	for _, info := range all {
		size += info.Size
	}
	return len(all), size, err
}

func (s *session) Uidl(_ context.Context, number int) ([]pop3.MessageUidl, error) {
	return listing(s, number, func(index int) pop3.MessageUidl {
		return pop3.MessageUidl{Num: index + 1, UniqueID: s.folder.ID(index)}
	})
}

// open returns what cut leaves of a mail. Its memory is reserved until the reply is closed.
func (s *session) open(number int, cut func(content []byte) []byte) (*reply, error) {
	ctx, release := context.WithCancel(s.ctx)
	content, err := s.content(ctx, number)
	if err != nil {
		release()
		return nil, err
	}
	return &reply{Reader: bytes.NewReader(cut(content)), release: release}, nil
}

type reply struct {
	*bytes.Reader
	release func()
}

func (r *reply) Close() error {
	r.release()
	return nil
}

func (s *session) content(ctx context.Context, number int) ([]byte, error) {
	index, err := s.index(number)
	if err != nil {
		return nil, err
	}
	deleted := &pop3server.Error{Message: "The message has been deleted from catcher"}
	summary, found, err := s.folder.Summary(index)
	if err != nil {
		return nil, s.clientError(err)
	}
	if !found {
		return nil, deleted
	}
	if err := s.folder.Reserve(ctx, summary); err != nil {
		return nil, s.clientError(err)
	}
	content, found, err := s.folder.Content(summary)
	if err == nil && !found {
		return nil, deleted
	}
	return content, s.clientError(err)
}

func (s *session) Retr(_ context.Context, number int) (io.ReadCloser, error) {
	body, err := s.open(number, func(content []byte) []byte { return content })
	if err != nil {
		return nil, err
	}
	return pop3server.SizedBody(body, body.Size()), nil
}

func (s *session) Top(_ context.Context, number, bodyLines int) (io.ReadCloser, error) {
	body, err := s.open(number, func(content []byte) []byte { return top(content, bodyLines) })
	if err != nil {
		return nil, err
	}
	return body, nil
}

// top returns a mail's header, the blank line after it, and the first bodyLines lines of its body.
func top(content []byte, bodyLines int) []byte {
	end := 0
	inBody := false
	for line := range bytes.Lines(content) {
		if inBody {
			if bodyLines <= 0 {
				break
			}
			bodyLines--
		}
		end += len(line)
		if len(bytes.TrimRight(line, "\r\n")) == 0 {
			inBody = true
		}
	}
	return content[:end]
}

func (s *session) Dele(_ context.Context, number int) error {
	index, err := s.index(number)
	if err != nil {
		return err
	}
	s.deleted[index] = true
	return nil
}

func (s *session) Rset(context.Context) error {
	clear(s.deleted)
	return nil
}

// Quit is the only command that removes mail (RFC 1939 section 6), and only from this mailbox.
func (s *session) Quit(context.Context) (int, error) {
	indexes := slices.Sorted(maps.Keys(s.deleted))
	err := s.folder.Change(s.ctx, indexes, func(entry folder.Entry) folder.Entry {
		entry.Removed = true
		return entry
	})
	return len(indexes), s.clientError(err)
}

func (s *session) Noop(context.Context) error { return nil }
func (s *session) Close() error               { return nil }
