package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// sentenceReach is how many bytes of a sentence are read on each side of a point in it.
const sentenceReach = 320

// sentenceAround widens s to its sentence. A line or a table cell is a sentence too.
func (p *page) sentenceAround(s span) span {
	start := s.start
	limit := start - len(tail(p.text[:start], sentenceReach))
	for start > limit && !p.sentenceEndsAt(start) {
		start--
	}
	end := s.end
	limit = end + len(head(p.text[end:], sentenceReach))
	for end < limit && !p.sentenceEndsAt(end+1) {
		end++
	}
	return span{start, min(end+when(end < limit, 1), len(p.text))}
}

// sentenceEndsAt reports whether the byte before the offset is the last of a sentence.
func (p *page) sentenceEndsAt(offset int) bool {
	before, rest := p.text[:offset], p.text[offset:]
	switch before[offset-1] {
	case '\t':
		return true
	case '\n':
		return !p.wrapped || !continuesLine(before[:offset-1], rest)
	case '!', '?':
		return rest == "" || rest[0] <= ' '
	case '.':
		return rest == "" || rest[0] < ' ' || rest[0] == ' ' && !isAbbreviation(before[:offset-1], rest[1:])
	case "。"[2], "！"[2], "？"[2], "।"[2]:
		return strings.ContainsRune("。！？।؟", lastRune(before))
	}
	return false
}

// continuesLine reports whether the line break between the two texts only wraps a long sentence.
func continuesLine(before, rest string) bool {
	const shortestWrappedLine = 50
	line := tail(before, shortestWrappedLine)
	if len(before) < shortestWrappedLine || strings.Contains(line, "\n") || !unicode.IsLower(firstRune(rest)) {
		return false
	}
	nextLine, _, _ := strings.Cut(head(rest, shortestWrappedLine), "\n")
	return strings.Contains(nextLine, " ") && !strings.HasSuffix(strings.TrimSpace(line), ":")
}

// isAbbreviation reports whether the full stop between the two texts is like that of "No. 12" or "e.g. this".
func isAbbreviation(before, rest string) bool {
	const longest = 3
	if r := firstRune(rest); !unicode.IsDigit(r) && !unicode.IsLower(r) && r != '#' && r != ':' {
		return false
	}
	before = tail(before, utf8.UTFMax*(longest+1))
	letters := utf8.RuneCountInString(before[len(strings.TrimRightFunc(before, unicode.IsLetter)):])
	return 0 < letters && letters <= longest
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasWords(s string) bool { return strings.ContainsFunc(s, isWordRune) }

// previous returns the sentence before s. It is empty if none is near.
func (p *page) previous(s span) span {
	near := tail(p.text[:s.start], sentenceReach)
	i := strings.LastIndexFunc(near, isWordRune)
	if i < 0 {
		return span{}
	}
	i += s.start - len(near)
	return p.sentenceAround(span{i, i})
}

// next returns the sentence after s. It is empty if none is near.
func (p *page) next(s span) span {
	i := strings.IndexFunc(head(p.text[s.end:], sentenceReach), isWordRune)
	if i < 0 {
		return span{len(p.text), len(p.text)}
	}
	return p.sentenceAround(span{s.end + i, s.end + i})
}

// phrase reads the span once, however many candidates lie near it.
func (p *page) phrase(s span) phrase {
	known, ok := p.phrases[s]
	if !ok {
		if p.phrases == nil {
			p.phrases = map[span]phrase{}
		}
		known = readPhrase(p.text[s.start:s.end])
		p.phrases[s] = known
	}
	return known
}

func (p *page) whole() phrase { return p.phrase(span{0, len(p.text)}) }

// isAlone reports whether s has its line or table cell to itself, but for punctuation.
func (p *page) isAlone(s span) bool {
	return p.startsLine(s.start) && p.endsLine(s.end)
}

const marginReach = 100

func (p *page) startsLine(offset int) bool {
	margin := strings.TrimRightFunc(tail(p.text[:offset], marginReach), isMargin)
	return margin == "" || !isWordRune(lastRune(margin))
}

func (p *page) endsLine(offset int) bool {
	margin := strings.TrimLeftFunc(head(p.text[offset:], marginReach), isMargin)
	return margin == "" || !isWordRune(firstRune(margin))
}

func isMargin(r rune) bool { return r != '\n' && r != '\t' && !isWordRune(r) }

// columnHeading returns the cell above s, if s is in the first row under a table's headings.
func (p *page) columnHeading(s span) (span, bool) {
	near := tail(p.text[:s.start], sentenceReach)
	rowStart := strings.LastIndexByte(near, '\n')
	if rowStart < 0 {
		return span{}, false
	}
	rest, _, _ := strings.Cut(head(p.text[s.end:], sentenceReach), "\n")
	column := strings.Count(near[rowStart:], "\t")
	columns := column + strings.Count(rest, "\t") + 1
	start := strings.LastIndexByte(near[:rowStart], '\n') + 1
	headings := near[start:rowStart]
	if columns < 2 || strings.Count(headings, "\t")+1 != columns || strings.ContainsAny(headings, "0123456789:@") {
		return span{}, false
	}
	cells := strings.Split(headings, "\t")
	start += s.start - len(near)
	for _, cell := range cells[:column] {
		start += len(cell) + 1
	}
	return span{start, start + len(cells[column])}, true
}
