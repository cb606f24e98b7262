package fold

import "strings"

const pieceSize = 256 << 10

// Contains reports whether folded(text) has want in it, where folded is Words or Loose. It folds a long text piece by
// piece, since a copy of a large body may not fit in memory beside the mail.
func Contains(text, want string, folded func(string) string) bool {
	carried := "" // the end of what came before, in which a match may start
	for {
		piece, rest := cutPiece(text)
		current := folded(piece)
		if carried != "" {
			current = strings.TrimSuffix(carried+" "+current, " ")
		}
		if strings.Contains(current, want) {
			return true
		}
		if rest == "" {
			return false
		}
		carried = current[max(len(current)-len(want), 0):]
		text = rest
	}
}

// cutPiece cuts at white space, because the words on each side of it fold apart from each other.
func cutPiece(text string) (piece, rest string) {
	if len(text) <= pieceSize {
		return text, ""
	}
	space := strings.IndexAny(text[pieceSize:], " \t\n")
	if space < 0 {
		return text, ""
	}
	return text[:pieceSize+space], text[pieceSize+space:]
}
