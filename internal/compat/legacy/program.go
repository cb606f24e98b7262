package legacy

import (
	"path/filepath"
	"slices"
	"strings"
)

// Program is what catcher was started in place of. It decides where the two APIs answer one route differently.
type Program int

// Unknown means that there is a sign of neither, or of both.
const (
	Unknown Program = iota
	Mailpit
	MailHog
)

// mailhogFlags are MailHog's, besides those that start with jim- or mongo-. The table's other flags are Mailpit's.
var mailhogFlags = []string{
	"api-bind-addr", "api-host", "auth-file", "cors-origin", "hostname", "invite-jim", "maildir-path", "outgoing-smtp",
	"smtp-bind-addr", "storage", "ui-bind-addr", "ui-web-path",
}

func startedAs(executable string, variables map[string]string, flags map[int][]Value) Program {
	signs := map[Program]bool{programOfExecutable(executable): true}
	for name := range variables {
		signs[programOfVariable(name)] = true
	}
	for _, values := range flags {
		for _, flag := range values {
			signs[programOfFlag(flag.Name)] = true
		}
	}
	switch {
	case signs[Mailpit] == signs[MailHog]:
		return Unknown
	case signs[Mailpit]:
		return Mailpit
	}
	return MailHog
}

func programOfExecutable(path string) Program {
	name := strings.ToLower(filepath.Base(path))
	switch {
	case strings.HasPrefix(name, "mailpit"):
		return Mailpit
	case strings.HasPrefix(name, "mailhog"):
		return MailHog
	}
	return Unknown
}

func programOfVariable(name string) Program {
	switch {
	case strings.Contains(name, "_SENDMAIL_"): // these configure a sender, not the server
		return Unknown
	case strings.HasPrefix(name, "MH_"):
		return MailHog
	}
	return Mailpit
}

func programOfFlag(flag string) Program {
	name := strings.TrimLeft(flag, "-")
	if slices.Contains(mailhogFlags, name) || strings.HasPrefix(name, "jim-") || strings.HasPrefix(name, "mongo-") {
		return MailHog
	}
	return Mailpit
}
