package extract

// A link's score is the sum of the weights that apply to it.
const (
	// minActionScore is the score that makes a link an action link.
	minActionScore = 1
	// convincingScore is the score at which the other body is not worth reading.
	convincingScore = 3
	// notActionPenalty leaves a link to be found only by a hint.
	notActionPenalty = 30
	// hiddenPenalty puts a hidden link after those.
	hiddenPenalty = 30
)

// Weights of the URL.
const (
	specificPageWeight   = 1 // neither a home page nor a tracker
	tokenWeight          = 2
	actionInURLWeight    = 1
	personalActionWeight = 3
	refusalInURLPenalty  = 3 // so that of two like links, the one that cancels loses
	appWeight            = 1
)

// Weights of the link's words and those around it.
const (
	actionInLabelWeight      = 4
	actionBeforeURLWeight    = 3
	verbWeight               = 2 // "view", "click here"
	actionInSentenceWeight   = 2
	actionAroundURLWeight    = 1
	repeatsSubjectWeight     = 3
	tokenForActionWeight     = 2
	extraPenalty             = 3
	afterBrowserWordsPenalty = 3
)

// Weights of how the link is shown.
const (
	buttonWeight        = 4
	ownLineWeight       = 1
	imagePenalty        = 2
	menuPenalty         = 3
	homePagePenalty     = 3
	bareHomePagePenalty = 5
)
