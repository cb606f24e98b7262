// Package peer reads Mailpit's and MailHog's variables and flags, so that a service written for them starts unchanged.
package peer

import (
	"fmt"
	"slices"
	"strings"
)

// Value is a setting's text, and the variable or flag that gave it.
type Value struct{ Name, Text string }

// Settings are what a peer's variables and flags ask for.
type Settings struct {
	Flags   map[string]Value // by the name of our flag, for those of ours that are not given
	Ignored []string         // the names of settings that mean nothing to us

	Hostname, Label        string
	HTTP, SMTP, POP3, Send Protection
	SendIsOpen             bool // POST send needs no login, even where the rest does
	AuthInClear            bool // SMTP takes passwords before STARTTLS
	RequireStartTLS        bool
	RequireTLS             bool
	CheckHTTPS             bool // the health check is told to use TLS

	maildir, pop3Address Value
}

// Read takes the peers' settings from the environment and the arguments, and gives the arguments that are left.
func Read(environ, args []string) (s Settings, rest []string, err error) {
	flags, rest, err := takeFlags(args)
	if err != nil {
		return s, nil, err
	}
	variables := map[string]string{}
	for _, variable := range environ {
		name, text, _ := strings.Cut(variable, "=")
		if text = strings.TrimSpace(text); text != "" && (strings.HasPrefix(name, "MP_") || strings.HasPrefix(name, "MH_")) {
			variables[name] = text
		}
	}
	s.Flags = map[string]Value{}
	for i, row := range table {
		var given []Value
		for _, name := range slices.Backward(strings.Fields(row.names)) {
			if text, ok := variables[name]; ok {
				given = append(given, Value{name, text})
				delete(variables, name)
			}
		}
		if err := s.apply(row, append(given, flags[i]...)); err != nil {
			return s, nil, err
		}
	}
	s.startPOP3()
	for name, text := range variables {
		if !isOff(text) {
			s.Ignored = append(s.Ignored, name)
		}
	}
	slices.Sort(s.Ignored)
	return s, rest, nil
}

// apply goes by the last of the values given for a row.
func (s *Settings) apply(row setting, given []Value) error {
	if row.apply == nil {
		for _, v := range given {
			if !isOff(v.Text) {
				s.Ignored = append(s.Ignored, v.Name)
			}
		}
		return nil
	}
	if len(given) == 0 {
		return nil
	}
	switch v := given[len(given)-1]; {
	case v.Text == "" || row.isSwitch && isOff(v.Text):
	case row.isSwitch && !isOn(v.Text) && strings.Contains(strings.ToLower(v.Name), "require"):
		return fmt.Errorf("%s is %q: write true or false", v.Name, v.Text) // it must not be off by mistake
	case !row.isSwitch || isOn(v.Text):
		row.apply(s, v)
	}
	return nil
}

func isOn(text string) bool {
	return slices.Contains([]string{"1", "true", "yes"}, strings.ToLower(text))
}
func isOff(text string) bool {
	return slices.Contains([]string{"0", "false", "no"}, strings.ToLower(text))
}

// takeFlags gives the peers' flags by their row in the table. One dash is as good as two, as it is to MailHog.
func takeFlags(args []string) (flags map[int][]Value, rest []string, err error) {
	flags = map[int][]Value{}
	for i := 0; i < len(args); i++ {
		spelled, text, hasText := strings.Cut(args[i], "=")
		name := strings.TrimLeft(spelled, "-")
		row := slices.IndexFunc(table, func(row setting) bool { return slices.Contains(strings.Fields(row.names), name) })
		switch {
		case row < 0 || name == spelled:
			rest = append(rest, args[i])
			continue
		case hasText:
		case table[row].isSwitch:
			text = "true"
		case i+1 == len(args):
			return nil, nil, fmt.Errorf("%s needs a value", spelled)
		default:
			i++
			text = args[i]
		}
		flags[row] = append(flags[row], Value{spelled, text})
	}
	return flags, rest, nil
}
