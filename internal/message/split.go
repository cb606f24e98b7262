package message

import (
	"io"
	"strings"

	"github.com/jhillyerd/enmime/v2"
)

// maxCopiedMultipart is the most that enmime is given. While it reads a part, it holds over twice the part's size.
const maxCopiedMultipart = 16 << 20

// split has enmime split one multipart, and returns the source of each part: its header and its body.
//
// A nested multipart comes back whole, for the caller to split in turn. Left to descend by itself, enmime has no limit
// on depth, takes exponential time over multiparts that are never closed, and keeps no source for a nested one.
func split(multipart guardedMultipart) ([][]byte, error) {
	if len(multipart.delimiters) == 0 {
		return nil, nil
	}
	if len(multipart.body) > maxCopiedMultipart {
		return cutAtDelimiters(multipart), nil
	}
	// The boundary goes in through the media type parser, because enmime's own refuses some that senders write.
	// Only the multipart itself gets that far: to enmime, its parts have no header.
	params := map[string]string{"boundary": multipart.boundary}
	mediaType := func(string) (string, map[string]string, []string, error) {
		return "multipart/mixed", params, nil, nil
	}
	parser := enmime.NewParser(enmime.RawContent(true), enmime.SetCustomParseMediaType(mediaType))

	// ReadParts wants a header first. The real one has been read already, so it gets an empty one.
	root, err := parser.ReadParts(io.MultiReader(strings.NewReader("\r\n"), multipart.reader()))
	if err != nil {
		return nil, err
	}
	sources := make([][]byte, 0, len(multipart.delimiters))
	for child := root.FirstChild; child != nil; child = child.NextSibling {
		sources = append(sources, child.Content)
	}
	return sources, nil
}

// cutAtDelimiters returns what split does, without a copy.
func cutAtDelimiters(multipart guardedMultipart) [][]byte {
	var sources [][]byte
	for i, d := range multipart.delimiters {
		if d.closes {
			break
		}
		end := len(multipart.body)
		if i+1 < len(multipart.delimiters) {
			end = multipart.delimiters[i+1].start
		}
		sources = append(sources, multipart.body[d.end:end])
	}
	return sources
}
