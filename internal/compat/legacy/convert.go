package legacy

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

func doNothing(*Settings, Value) {}

// copyTo passes the value on to one of catcher's flags.
func copyTo(flag string) func(*Settings, Value) {
	return func(s *Settings, v Value) { s.Flags[flag] = v }
}

// setTo sets one of catcher's flags to a fixed text.
func setTo(flag, text string) func(*Settings, Value) {
	return func(s *Settings, v Value) { s.Flags[flag] = Value{v.Name, text} }
}

// copyListTo is copyTo for a list, whose items Mailpit separates by commas or spaces.
func copyListTo(flag string) func(*Settings, Value) {
	return func(s *Settings, v Value) {
		s.Flags[flag] = Value{v.Name, strings.Join(splitList(v.Text), ",")}
	}
}

func splitList(text string) []string {
	return strings.Fields(strings.ReplaceAll(text, ",", " "))
}

// setMaxMessages sets no limit for a negative number or for what is no number, as Mailpit does.
func setMaxMessages(s *Settings, v Value) {
	count, err := strconv.Atoi(v.Text)
	if err != nil {
		s.Ignored = append(s.Ignored, v.Name)
		return
	}
	s.Flags["max-messages"] = Value{v.Name, strconv.Itoa(max(count, 0))}
}

func setDisabledTags(s *Settings, v Value) {
	for _, kind := range splitList(strings.ToLower(v.Text)) {
		if kind == "plus-addresses" || kind == "plus-addressing" {
			s.Flags["no-plus-tags"] = Value{v.Name, "true"}
		} else {
			s.Ignored = append(s.Ignored, v.Name+"="+kind)
		}
	}
}

// setSpamAssassin takes only host:port. Mailpit's "postmark" would send mail to a public service.
func setSpamAssassin(s *Settings, v Value) {
	if v.Text == "postmark" || strings.HasPrefix(v.Text, "unix:") {
		s.Ignored = append(s.Ignored, v.Name)
		return
	}
	s.Flags["spamassassin"] = v
}

// largestMailMiB is the most that --max-size allows.
const largestMailMiB = 1024

// setMaxSize reads MiB, where 0 means no limit.
func setMaxSize(s *Settings, v Value) {
	size, err := strconv.Atoi(v.Text)
	if err == nil && (size <= 0 || size > largestMailMiB) {
		v.Text = strconv.Itoa(largestMailMiB)
	}
	s.Flags["max-size"] = Value{v.Name, v.Text + "MiB"}
}

const databaseName = "catcher.db"

// setStorage reads MailHog's kind of storage.
func setStorage(s *Settings, v Value) {
	switch v.Text {
	case "memory":
		s.Flags["db"] = Value{v.Name, ":memory:"}
	case "maildir":
		if s.maildir.Text != "" {
			s.Flags["db"] = Value{s.maildir.Name, filepath.Join(s.maildir.Text, databaseName)}
		}
	default:
		s.Ignored = append(s.Ignored, v.Name)
	}
}

// setDatabase picks a file beside Mailpit's. Mailpit's own is never opened, so that a team can go back.
func setDatabase(s *Settings, v Value) {
	path, _, _ := strings.Cut(strings.TrimPrefix(v.Text, "file:"), "?")
	switch {
	case strings.HasPrefix(path, "http://"), strings.HasPrefix(path, "https://"): // an rqlite server
		s.Ignored = append(s.Ignored, v.Name)
		return
	case path == ":memory:":
	case isFolder(path):
		path = filepath.Join(path, databaseName)
	default:
		path = strings.TrimSuffix(path, filepath.Ext(path)) + "." + databaseName
	}
	s.Flags["db"] = Value{v.Name, path}
}

func isFolder(path string) bool {
	if strings.HasSuffix(path, "/") {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// setPOP3Address opens the POP3 port only if it has users, as Mailpit does.
func (s *Settings) setPOP3Address() {
	if s.POP3.hasUsers() {
		s.Flags["pop3"] = cmp.Or(s.pop3Address, Value{"MP_POP3_AUTH", "1110"})
	}
}

// setTLSFlags turns TLS on for each port that has a certificate, as Mailpit does.
func (s *Settings) setTLSFlags() {
	if s.HTTP.HasCertificate() {
		s.Flags["https"] = Value{"MP_UI_TLS_CERT", "true"}
	}
	if s.POP3.HasCertificate() {
		s.Flags["pop3-tls"] = Value{"MP_POP3_TLS_CERT", "true"}
	}
	passwordsNeedTLS := s.SMTP.hasUsers() && !s.allowInsecureAuth
	switch {
	case s.requireTLS:
		s.Flags["smtp-tls"] = Value{"MP_SMTP_REQUIRE_TLS", "implicit"}
	case s.requireStartTLS:
		s.Flags["smtp-tls"] = Value{"MP_SMTP_REQUIRE_STARTTLS", "require-starttls"}
	case s.SMTP.HasCertificate() && passwordsNeedTLS:
		s.Flags["smtp-tls"] = Value{"MP_SMTP_TLS_CERT", "require-starttls"}
	case s.SMTP.HasCertificate():
		s.Flags["smtp-tls"] = Value{"MP_SMTP_TLS_CERT", "starttls"}
	}
}
