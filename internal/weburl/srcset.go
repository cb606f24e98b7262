package weburl

import "strings"

const htmlSpace = " \t\n\f\r"

// ImageCandidate is one entry of a srcset attribute.
type ImageCandidate struct {
	URL        string
	Descriptor string // such as "2x"; it may be empty
}

// ParseSrcset splits a srcset attribute as the HTML standard does: a URL ends at white space, so it may hold commas.
func ParseSrcset(srcset string) []ImageCandidate {
	var candidates []ImageCandidate
	for {
		srcset = strings.TrimLeft(srcset, htmlSpace+",")
		if srcset == "" {
			return candidates
		}
		end := strings.IndexAny(srcset, htmlSpace)
		if end < 0 {
			end = len(srcset)
		}
		link := strings.TrimRight(srcset[:end], ",")
		descriptor, rest, _ := strings.Cut(srcset[len(link):], ",")
		candidates = append(candidates, ImageCandidate{URL: link, Descriptor: strings.Trim(descriptor, htmlSpace)})
		srcset = rest
	}
}
