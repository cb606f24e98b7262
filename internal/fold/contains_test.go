package fold

import (
	"strings"
	"testing"
)

func TestContainsFindsTextWhereverThePiecesAreCut(t *testing.T) {
	phrases := []string{"Your  CAFÉ\r\ncode \u0301x", "Your café" + strings.Repeat("\n", 2*pieceSize) + "code"}
	wants := []string{"your café code", "your cafe code", "é c", "cafécode", "r  c", "code x", "code \u0301x", "z your", "end"}
	for _, phrase := range phrases {
		for before := pieceSize - 20; before <= pieceSize; before += 4 {
			text := strings.Repeat("z", before) + " " + phrase + " end"
			for _, folded := range []func(string) string{Words, Loose} {
				whole := folded(text)
				for _, want := range wants {
					if got := Contains(text, want, folded); got != strings.Contains(whole, want) {
						t.Errorf("%q after %d bytes: got %v in %q", want, before, got, whole[before:])
					}
				}
			}
		}
	}
}
