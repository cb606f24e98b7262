package extract

// wordClass is a set of meanings that words have.
type wordClass uint64

const (
	codeWord        wordClass = 1 << iota // code, PIN
	otpWord                               // names a one-time code by itself
	passwordWord                          // a code only beside onceWord
	phraseWord                            // passphrase: its value may have spaces
	keyWord                               // API key, client secret
	identifierWord                        // names a value that is no secret: user name, ID
	noCodeWord                            // stands where a code should: undefined, hidden
	numberWord                            // a code only beside authWord or onceWord
	onceWord                              // one-time
	authWord                              // verify, sign in
	confirmWord                           // like authWord, but orders and bookings are confirmed too
	enterWord                             // type, use
	secretWord                            // do not share it, it lasts minutes
	warningWord                           // "we never ask for your code"
	expiryWord                            // valid, expires
	isWord                                // joins a label to its value
	otherWord                             // names some other number: card, phone
	qualifierWord                         // also makes "code" some other code: postal, product
	tradeWord                             // also says what the mail is about: order, flight
	offerWord                             // the same for discounts
	oldWord                               // previous
	newWord                               // new
	expiredWord                           // no longer valid
	sampleWord                            // for example
	unitWord                              // follows a quantity
	acceptWord                            // accept, join, set a password
	actionWord                            // view, click
	footerWord                            // help, legal, social, unsubscribe
	extraWord                             // a side request: take a survey, get the app
	unsubscribeWord                       // unsubscribe, opt out
	browserWord                           // as in "view in browser"
	notMeWord                             // "not you?"
	dismissWord                           // "ignore this mail"
	refuseWord                            // decline, report
	trackerWord                           // in the URL of a click tracker
	ignoredWord                           // a known word that says nothing, or that hides a shorter term
)

// accountAction is what the mail of an account asks a person to do.
const accountAction = authWord | confirmWord | acceptWord

// secretName is the nouns that can label a secret.
const secretName = codeWord | otpWord | passwordWord | keyWord

// has reports whether c has any of the classes.
func (c wordClass) has(classes wordClass) bool { return c&classes != 0 }

// classesByName has the names that the vocabulary files use.
var classesByName = map[string]wordClass{
	"accept":       acceptWord,
	"action":       actionWord,
	"auth":         authWord,
	"browser":      browserWord,
	"code":         codeWord,
	"confirm":      confirmWord,
	"dismiss":      dismissWord,
	"enter":        enterWord,
	"expired":      expiredWord,
	"expiry":       expiryWord,
	"extra":        extraWord,
	"footer":       footerWord,
	"identifier":   otherWord | identifierWord,
	"key":          keyWord,
	"token":        codeWord | keyWord,
	"no code":      noCodeWord,
	"passphrase":   passwordWord | phraseWord,
	"ignore":       ignoredWord,
	"is":           isWord,
	"new":          newWord,
	"not me":       notMeWord,
	"number":       numberWord,
	"offer":        otherWord | qualifierWord | offerWord,
	"old":          oldWord,
	"once":         onceWord,
	"other":        otherWord,
	"otp":          otpWord,
	"password":     passwordWord,
	"qualifier":    otherWord | qualifierWord,
	"refuse":       refuseWord,
	"sample":       sampleWord,
	"secret":       secretWord,
	"set password": acceptWord | passwordWord,
	"tracker":      trackerWord,
	"trade":        otherWord | qualifierWord | tradeWord,
	"unit":         unitWord,
	"unsubscribe":  footerWord | unsubscribeWord,
	"warning":      warningWord,
}
