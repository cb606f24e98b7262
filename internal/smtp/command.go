package smtp

import "strings"

// command is a line from the sender.
type command struct {
	line   string // as sent, without its line end
	verb   string // in upper case
	arg    string
	bareLF bool // the line ended in LF without CR
}

func parseCommand(line string) command {
	verb, arg := cutWord(strings.TrimSpace(line))
	return command{line: line, verb: strings.ToUpper(verb), arg: arg}
}

// forGoSMTP returns the line as sent if go-smtp can split it, and otherwise with the blanks around the verb fixed.
func (c command) forGoSMTP() string {
	if c.arg == "" {
		return c.verb
	}
	verb, _, _ := strings.Cut(c.line, " ")
	if len(verb) == len(c.verb) && strings.EqualFold(verb, c.verb) {
		return c.line
	}
	return c.verb + " " + c.arg
}

// cutWord splits s at its first run of blanks.
func cutWord(s string) (word, rest string) {
	i := strings.IndexAny(s, " \t")
	if i < 0 {
		return s, ""
	}
	return s[:i], strings.TrimLeft(s[i:], " \t")
}
