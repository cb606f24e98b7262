package extract

const sentencesBefore, sentencesAfter = 4, 2

// surroundings sums up the sentences near a candidate.
type surroundings struct {
	senses sense
	label  label
}

func (s surroundings) and(other surroundings) surroundings {
	return surroundings{s.senses | other.senses, max(s.label, other.label)}
}

func (p *page) summary(sentence span) surroundings {
	words := p.phrase(sentence)
	return surroundings{words.senses, when(!words.senses.has(warningWord), words.bestLabel())}
}

func (p *page) surroundings(sentence span) surroundings {
	near := p.following(sentence, sentencesAfter)
	for range sentencesBefore {
		sentence = p.previous(sentence)
		near = near.and(p.summary(sentence))
	}
	return near
}

func (p *page) following(sentence span, count int) surroundings {
	var near surroundings
	for range count {
		sentence = p.next(sentence)
		near = near.and(p.summary(sentence))
	}
	return near
}
