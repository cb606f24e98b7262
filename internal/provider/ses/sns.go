package ses

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/provider"
)

const (
	accountID       = "000000000000"
	topicARN        = "arn:aws:sns:us-east-1:" + accountID + ":catcher"
	certificatePath = "/SimpleNotificationService.pem"

	keyBits          = 2048
	certificateYears = 20
)

// signedFields are what SNS signs of a notification without a subject, in order.
var signedFields = []string{"Message", "MessageId", "Timestamp", "TopicArn", "Type"}

// generateKey returns a certificate and its private key, as PEM.
func generateKey() ([]byte, error) {
	key, err := rsa.GenerateKey(rand.Reader, keyBits)
	if err != nil {
		return nil, err
	}
	fields := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "catcher SNS"},
		NotBefore: time.Now().AddDate(0, 0, -1),
		NotAfter:  time.Now().AddDate(certificateYears, 0, 0),
		KeyUsage:  x509.KeyUsageDigitalSignature,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, fields, fields, &key.PublicKey, key)
	if err != nil {
		return nil, err
	}
	return slices.Concat(toPEM("CERTIFICATE", certificate), toPEM("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key))), nil
}

func toPEM(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}

func (p *ses) keyPair() (tls.Certificate, error) {
	stored, err := p.key.Get()
	if err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(stored, stored)
}

// VerificationKey returns the certificate, as PEM.
func (p *ses) VerificationKey() (string, error) {
	pair, err := p.keyPair()
	if err != nil {
		return "", err
	}
	return string(toPEM("CERTIFICATE", pair.Certificate[0])), nil
}

func (p *ses) serveCertificate(*provider.Request) (provider.Response, error) {
	certificate, err := p.VerificationKey()
	header := http.Header{"Content-Type": {"application/x-pem-file"}}
	return provider.Response{Status: http.StatusOK, Header: header, Body: []byte(certificate)}, err
}

// snsWebhook wraps a text in a signed SNS notification. baseURL is where the app reaches the certificate.
func (p *ses) snsWebhook(text string, at time.Time, baseURL string) (provider.Webhook, error) {
	fields := map[string]string{
		"Type":             "Notification",
		"MessageId":        uuid.NewString(),
		"TopicArn":         topicARN,
		"Message":          text,
		"Timestamp":        message.Time{Time: at}.String(),
		"SignatureVersion": "1",
		"SigningCertURL":   baseURL + certificatePath,
		"UnsubscribeURL":   baseURL + "/?Action=Unsubscribe",
	}
	signature, err := p.sign(fields)
	if err != nil {
		return provider.Webhook{}, err
	}
	fields["Signature"] = base64.StdEncoding.EncodeToString(signature)

	header := http.Header{}
	header.Set("Content-Type", "text/plain; charset=UTF-8")
	header.Set("X-Amz-Sns-Message-Type", fields["Type"])
	header.Set("X-Amz-Sns-Message-Id", fields["MessageId"])
	header.Set("X-Amz-Sns-Topic-Arn", topicARN)
	body, err := json.Marshal(fields)
	return provider.Webhook{Header: header, Body: body}, err
}

// sign makes a version 1 signature, which is SNS's default: RSA with SHA-1.
func (p *ses) sign(fields map[string]string) ([]byte, error) {
	pair, err := p.keyPair()
	if err != nil {
		return nil, err
	}
	hash := sha1.New()
	for _, name := range signedFields {
		fmt.Fprintf(hash, "%s\n%s\n", name, fields[name])
	}
	return pair.PrivateKey.(crypto.Signer).Sign(rand.Reader, hash.Sum(nil), crypto.SHA1)
}
