package extract

// A candidate's score is the sum of the weights that apply to it.
const (
	// minCodeScore is the score that makes a candidate a code.
	minCodeScore = 6
	// otherNumberScore is the score of a candidate that the mail calls something else.
	otherNumberScore = -100
	// otherNumberElsewherePenalty applies wherever else that same number appears.
	otherNumberElsewherePenalty = 4
)

// Weights of the candidate's own sentence.
const (
	bareLabelWeight    = 3
	confirmLabelWeight = 4
	strongLabelWeight  = 5
	introducedWeight   = 2
	aloneWeight        = 2
	emphasizedWeight   = 1
	newCodeWeight      = 4
	examplePenalty     = 2
)

// directSecretWeight is for a secret that stands right after its label.
const directSecretWeight = 1

// Weights of the candidate's shape.
const (
	sixDigitsWeight          = 2
	someDigitsWeight         = 1
	randomMixWeight          = 1
	longMixPenalty           = 2 // more likely a token or an ID
	labelledYearWeight       = 1
	yearPenalty              = 2
	labelledOddShapePenalty  = 2 // phoneLike or nameLike
	oddShapePenalty          = 4
	randomLettersPenalty     = 6
	wordThatStandsOutPenalty = 2
	wordPenalty              = 20
)

// Weights of the sentences near the candidate, and of the mail's topic.
const (
	authNearbyWeight   = 1
	secretNearbyWeight = 1
	enterNearbyWeight  = 1
	labelInTopicWeight = 2
	offerPenalty       = 8
	tradePenalty       = 7
	// maxSurroundingsScore is more than they can add up to, even with the best label nearby.
	maxSurroundingsScore = strongLabelWeight + enterNearbyWeight + labelInTopicWeight + authNearbyWeight + secretNearbyWeight
)

// Weights for a candidate without a label of its own.
const (
	otherFieldPenalty      = 5 // it is a field with some other name
	unlabelledAlonePenalty = 1
	unlabelledPenalty      = 2
	pointedOutWeight       = 1 // it is alone, and emphasized or after "enter"
	askedToSignInWeight    = 2 // the least for "enter X to sign in"
)

func (l label) weight() int {
	switch l {
	case bareLabel:
		return bareLabelWeight
	case confirmLabel:
		return confirmLabelWeight
	case strongLabel:
		return strongLabelWeight
	}
	return 0
}
