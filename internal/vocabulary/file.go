// Package vocabulary reads word lists, and prepares text for finding their terms: it splits text into sentences and
// normalizes it. The lists themselves are kept by the packages that use them.
//
// Each line of a list is "name: term, term". An indented line has the name of the line before, and a line that
// starts with # is a comment. A term matches whole words, except on a side that has a *, and in scripts written
// without spaces. Case and accents do not count.
package vocabulary

import (
	"embed"
	"io/fs"
	"iter"
	"strings"
)

// ReadDir returns the content of each file in an embedded directory, in the order of their names.
// It panics if there is no such directory.
func ReadDir(files embed.FS, dir string) []string {
	entries, err := fs.ReadDir(files, dir)
	if err != nil {
		panic(err)
	}
	contents := make([]string, len(entries))
	for i, entry := range entries {
		content, err := files.ReadFile(dir + "/" + entry.Name())
		if err != nil {
			panic(err)
		}
		contents[i] = string(content)
	}
	return contents
}

// Lines yields the name and the value of each line of a file.
func Lines(file string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		name := ""
		for line := range strings.Lines(file) {
			value := strings.TrimSpace(line)
			if value == "" || value[0] == '#' {
				continue
			}
			if line[0] != ' ' {
				name, value, _ = strings.Cut(value, ":")
			}
			if !yield(name, strings.TrimSpace(value)) {
				return
			}
		}
	}
}

// Split returns the terms of a line's value, as they are written.
func Split(value string) []string {
	terms := strings.Split(value, ",")
	for i, term := range terms {
		terms[i] = strings.TrimSpace(term)
	}
	return terms
}
