package peer

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

func nothing(*Settings, Value) {}

// as passes the value on to one of our flags.
func as(flag string) func(*Settings, Value) {
	return func(s *Settings, v Value) { s.Flags[flag] = v }
}

// fixed gives one of our flags a set value.
func fixed(flag, text string) func(*Settings, Value) {
	return func(s *Settings, v Value) { s.Flags[flag] = Value{v.Name, text} }
}

// apiAddress wins over MailHog's address for its UI: we have one HTTP port, and tests matter more.
func apiAddress(s *Settings, v Value) {
	if ui, ok := s.Flags["http"]; ok && ui.Text != v.Text {
		s.Ignored = append(s.Ignored, ui.Name)
	}
	s.Flags["http"] = v
}

// maxSize is in MiB. No limit (0) becomes the most that we take.
func maxSize(s *Settings, v Value) {
	if n, err := strconv.Atoi(v.Text); err == nil && (n == 0 || n > 1024) {
		v.Text = "1024"
	}
	s.Flags["max-size"] = Value{v.Name, v.Text + "MiB"}
}

const ownFile = "catcher.db"

func storage(s *Settings, v Value) {
	switch {
	case v.Text == "memory":
		s.Flags["db"] = Value{v.Name, ":memory:"}
	case v.Text != "maildir":
		s.Ignored = append(s.Ignored, v.Name)
	case s.maildir.Text != "":
		s.Flags["db"] = Value{s.maildir.Name, filepath.Join(s.maildir.Text, ownFile)}
	}
}

// database names a file of our own beside Mailpit's, which is never opened, so that a team can go back.
func database(s *Settings, v Value) {
	path, _, _ := strings.Cut(strings.TrimPrefix(v.Text, "file:"), "?")
	switch info, err := os.Stat(path); {
	case strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://"): // an rqlite server
		s.Ignored = append(s.Ignored, v.Name)
		return
	case path == ":memory:":
	case err == nil && info.IsDir() || strings.HasSuffix(path, "/"):
		path = filepath.Join(path, ownFile)
	default:
		path = strings.TrimSuffix(path, filepath.Ext(path)) + "." + ownFile
	}
	s.Flags["db"] = Value{v.Name, path}
}

// startPOP3 does as Mailpit does: the port opens only if it has users.
func (s *Settings) startPOP3() {
	switch {
	case !s.POP3.HasUsers():
	case s.pop3Address.Text != "":
		s.Flags["pop3"] = s.pop3Address
	default:
		s.Flags["pop3"] = Value{"MP_POP3_AUTH", "1110"}
	}
}
