package legacy

import (
	"fmt"
	"slices"
	"strings"
)

// takeFlags returns the legacy flags by their index in the table, and the other arguments.
func takeFlags(args []string) (flags map[int][]Value, otherArgs []string, err error) {
	flags = map[int][]Value{}
	args = slices.Clone(args)
	for i := 0; i < len(args); i++ {
		args = slices.Replace(args, i, i+1, splitShortFlag(args[i])...)
		flag, text, hasText := strings.Cut(args[i], "=")
		row := rowOfFlag(flag)
		switch {
		case row < 0:
			otherArgs = append(otherArgs, args[i])
			continue
		case hasText:
		case table[row].isBool:
			text = "true"
		case i+1 == len(args):
			return nil, nil, fmt.Errorf("%s needs a value", flag)
		default:
			i++
			text = args[i]
		}
		flags[row] = append(flags[row], Value{flag, text})
	}
	return flags, otherArgs, nil
}

// rowOfFlag returns -1 for an argument that is not a legacy flag. Like MailHog, it accepts one dash or two.
func rowOfFlag(arg string) int {
	if !strings.HasPrefix(arg, "-") {
		return -1
	}
	name := strings.TrimLeft(arg, "-")
	return slices.IndexFunc(table, func(row setting) bool {
		return slices.Contains(strings.Fields(row.names), name)
	})
}

// splitShortFlag takes the first of Mailpit's one-letter flags off an argument: -vq becomes -v and -q, and -m500
// becomes -m and 500. Any other argument is returned as it is.
func splitShortFlag(arg string) []string {
	name, _, _ := strings.Cut(arg, "=")
	if len(name) <= len("-v") || rowOfFlag(name) >= 0 {
		return []string{arg}
	}
	first, rest := arg[:2], arg[2:]
	row := rowOfFlag(first)
	switch {
	case row < 0:
		return []string{arg}
	case table[row].isBool:
		return []string{first, "-" + rest}
	case name != arg: // such as -db=file, a long flag with one dash
		return []string{arg}
	}
	return []string{first, rest}
}
