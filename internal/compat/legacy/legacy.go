// Package legacy reads Mailpit's and MailHog's variables and flags, so that a service written for them starts
// unchanged.
package legacy

import (
	"fmt"
	"slices"
	"strings"
)

// Value is a setting's text, and the name of the variable or flag that it came from.
type Value struct {
	Name string
	Text string
}

// Settings are Mailpit's and MailHog's settings in catcher's terms.
type Settings struct {
	Flags   map[string]Value // values for catcher's flags, by flag name
	Ignored []string         // the names of settings that catcher does not support

	// The rest cannot be written as catcher's flags.
	StartedAs              Program
	Label                  string
	UIAddress              Value // MailHog's, which may differ from its API's
	HTTP, SMTP, POP3, Send Security
	SendNeedsNoLogin       bool // even if the other routes need one

	// These take effect only together with other settings.
	allowInsecureAuth bool
	requireStartTLS   bool
	requireTLS        bool
	maildir           Value
	pop3Address       Value
}

// Read takes the legacy settings from the environment and the arguments. It also returns the other arguments.
// executable is the name or path by which catcher was started.
func Read(executable string, environ, args []string) (Settings, []string, error) {
	flags, otherArgs, err := takeFlags(args)
	if err != nil {
		return Settings{}, nil, err
	}
	variables := readVariables(environ)
	s := Settings{Flags: map[string]Value{}, StartedAs: startedAs(executable, variables, flags)}
	for i, row := range table {
		values := append(takeVariables(variables, row), flags[i]...)
		if err := s.apply(row, values); err != nil {
			return Settings{}, nil, err
		}
	}
	for name, text := range variables { // those that no row took
		s.ignore(Value{name, text})
	}
	slices.Sort(s.Ignored)
	s.setPOP3Address()
	s.setTLSFlags()
	return s, otherArgs, nil
}

// apply uses the last of a row's values.
func (s *Settings) apply(row setting, values []Value) error {
	if row.apply == nil {
		for _, v := range values {
			s.ignore(v)
		}
		return nil
	}
	if len(values) == 0 {
		return nil
	}
	v := values[len(values)-1]
	if v.Text == "" {
		return nil
	}
	if !row.isBool || isTrue(v.Text) {
		row.apply(s, v)
		return nil
	}
	if row.isStrict && !isFalse(v.Text) {
		return fmt.Errorf("%s is %q: write true or false", v.Name, v.Text)
	}
	return nil
}

// ignore notes an unsupported setting, unless its value turns it off.
func (s *Settings) ignore(v Value) {
	if !isFalse(v.Text) {
		s.Ignored = append(s.Ignored, v.Name)
	}
}

func isTrue(text string) bool {
	return slices.Contains([]string{"1", "true", "yes"}, strings.ToLower(text))
}

func isFalse(text string) bool {
	return slices.Contains([]string{"0", "false", "no"}, strings.ToLower(text))
}

// readVariables returns the MP_ and MH_ variables that are not empty.
func readVariables(environ []string) map[string]string {
	variables := map[string]string{}
	for _, variable := range environ {
		name, text, _ := strings.Cut(variable, "=")
		text = strings.TrimSpace(text)
		isLegacy := strings.HasPrefix(name, "MP_") || strings.HasPrefix(name, "MH_")
		if isLegacy && text != "" {
			variables[name] = text
		}
	}
	return variables
}

// takeVariables removes a row's variables from the map and returns them. The one that wins comes last.
func takeVariables(variables map[string]string, row setting) []Value {
	var values []Value
	for _, name := range slices.Backward(strings.Fields(row.names)) {
		if text, ok := variables[name]; ok {
			values = append(values, Value{name, text})
			delete(variables, name)
		}
	}
	return values
}
