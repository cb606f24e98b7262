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

func (s *session) AuthenticateMechanisms() []string { return []string{"PLAIN"} }

func (s *session) AuthenticatePlain(ctx context.Context, _, user, password string) error {
	return s.Login(ctx, user, password)
}

func (s *session) index(number int) (int, error) {
	if number < 1 || number > len(s.folder.Entries) || s.deleted[number-1] {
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
	all := make([]T, 0, len(s.folder.Entries))
	for index := range s.folder.Entries {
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

func (s *session) content(number int) ([]byte, error) {
	index, err := s.index(number)
	if err != nil {
		return nil, err
	}
	summaries, err := s.folder.Summaries([]int{index})
	if err != nil {
		return nil, s.clientError(err)
	}
	deleted := &pop3server.Error{Message: "The message has been deleted from catcher"}
	if len(summaries) == 0 {
		return nil, deleted
	}
	content, found, err := s.folder.Content(summaries[0])
	if !found {
		return nil, deleted
	}
	return content, s.clientError(err)
}

func (s *session) Retr(_ context.Context, number int) (io.ReadCloser, error) {
	content, err := s.content(number)
	if err != nil {
		return nil, err
	}
	body := io.NopCloser(bytes.NewReader(content))
	return pop3server.SizedBody(body, int64(len(content))), nil
}

func (s *session) Top(_ context.Context, number, bodyLines int) (io.ReadCloser, error) {
	content, err := s.content(number)
	if err != nil {
		return nil, err
	}
	return io.NopCloser(bytes.NewReader(top(content, bodyLines))), nil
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
