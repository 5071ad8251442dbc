package model

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"srmlab/cube"
	"srmlab/cube/lazy"
)

const (
	// maxReply bounds the body of a response, in bytes.
	maxReply = 1 << 20
	// longestWait bounds the Retry-After that is waited for.
	longestWait = 2 * time.Minute
	maxExcerpt  = 300
)

var (
	errOversized = errors.New("oversized")
	// These share the status 429 with a rate limit, but waiting does not end them.
	outOfQuota = lazy.Regexp(`insufficient_quota|credit_balance_exhausted|_(spend|usage)_limit_exceeded`)
)

// line carries one attempt to the endpoint and nowhere else: through no proxy, and after no redirect.
type line struct {
	*Client
	response *http.Response
	body     []byte
}

// Do sends the library's request to the endpoint, with the settings.
func (l *line) Do(built *http.Request) (*http.Response, error) {
	var fields map[string]any
	decoder := json.NewDecoder(built.Body)
	decoder.UseNumber()
	if err := decoder.Decode(&fields); err != nil {
		return nil, err
	}
	if fields["model"] = l.Model; l.Temperature != nil {
		fields["temperature"] = *l.Temperature
	}
	if l.MaxTokens > 0 {
		fields["max_tokens"] = l.MaxTokens
	}
	body, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	address := l.base
	address.Path += chatPath
	request, err := http.NewRequestWithContext(built.Context(), built.Method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = built.Header
	client := http.Client{
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if l.body, err = io.ReadAll(io.LimitReader(response.Body, maxReply+1)); err != nil {
		return nil, err
	}
	if l.response = response; len(l.body) > maxReply {
		return nil, errOversized
	}
	read := *response
	read.Body = io.NopCloser(bytes.NewReader(l.body))
	return &read, nil
}

// failure is an attempt that gave no reply.
type failure struct {
	status        cube.Status
	cause, advice string
	// passing is set where another attempt may succeed, and final where no other prompt will either.
	passing, final bool
	// wait is the pause that the server asks for.
	wait *time.Duration
}

// failure explains an attempt that gave an error or no choice.
func (l *line) failure(err error) *failure {
	if l.response == nil {
		return l.unreachable(err)
	}
	code, said := l.response.StatusCode, l.complaint()
	f := &failure{status: cube.Failed, cause: strings.TrimSpace(fmt.Sprintf("%s answered %d %s", l.Client, code, http.StatusText(code)))}
	if said.Message != "" {
		f.cause += ": " + strings.TrimSuffix(l.excerpt(said.Message), ".")
	}
	kind := fmt.Sprint(said.Type, " ", said.Code)
	switch {
	case code < 300 && errors.Is(err, errOversized):
		return &failure{status: cube.Oversized, cause: fmt.Sprintf("the reply is over the limit of %d MiB", maxReply>>20), advice: "set --max-tokens"}
	case code < 300 && err == nil && bytes.Contains(l.body, []byte(`"choices"`)):
		return &failure{status: cube.Empty, cause: "the reply was empty"}
	case code < 300:
		f.final, f.advice = true, "that is no chat completion; check --endpoint, which usually ends in /v1"
	case code < 400:
		f.final, f.advice = true, "redirects are not followed, so that the key goes nowhere else; give the final address as --endpoint"
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		f.final, f.advice = true, "set the key in SRMLAB_API_KEY, or name its file with --api-key-file"
	case code == http.StatusNotFound || code == http.StatusMethodNotAllowed:
		f.final, f.advice = true, "check --model, and --endpoint, which usually ends in /v1"
	case code == http.StatusPaymentRequired || outOfQuota().MatchString(kind):
		f.final, f.advice = true, "the account's quota is used up, and waiting does not help"
	case code == http.StatusTooManyRequests || code == http.StatusRequestTimeout || code == http.StatusConflict || code >= 500:
		f.passing, f.wait = true, retryAfter(l.response.Header)
		if f.wait != nil && *f.wait > longestWait {
			f.passing, f.final, f.advice = false, true, fmt.Sprintf("it asks for a pause of %s, and the limit is %s; try again then", f.wait.Round(time.Second), longestWait)
		}
	default:
		f.status = cube.Rejected
	}
	return f
}

func (l *line) unreachable(err error) *failure {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // its own text has the whole address
	}
	f := &failure{status: cube.Failed, cause: fmt.Sprintf("the connection to %s broke: %s", l.Client, l.excerpt(err.Error())), passing: true}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" || untrusted || errors.Is(err, http.ErrSchemeMismatch) {
		f.cause = fmt.Sprintf("%s cannot be reached: %s", l.Client, l.excerpt(err.Error()))
		f.passing, f.final, f.advice = false, true, "start the server, or check --endpoint"
	}
	return f
}

// complaint reads the API's error object, or else takes the body as the message.
func (l *line) complaint() openai.APIError {
	var standard openai.ErrorResponse
	var plain struct{ Error, Message, Detail string }
	if json.Unmarshal(l.body, &standard) == nil && standard.Error != nil {
		return *standard.Error
	}
	_ = json.Unmarshal(l.body, &plain) // whatever it leaves empty falls back to the body
	return openai.APIError{Message: cmp.Or(plain.Error, plain.Message, plain.Detail, string(l.body))}
}

// excerpt hides secrets before it shortens a server's words, lest half of one stay.
func (e *Endpoint) excerpt(text string) string {
	text = strings.Join(strings.Fields(e.Hide(text)), " ")
	if letters := []rune(text); len(letters) > maxExcerpt {
		return string(letters[:maxExcerpt]) + "…"
	}
	return text
}

// retryAfter reads OpenAI's header of milliseconds, or HTTP's of seconds or a date.
func retryAfter(h http.Header) *time.Duration {
	const year = 365 * 24 * time.Hour
	for _, header := range []struct {
		name string
		unit time.Duration
	}{{"Retry-After-Ms", time.Millisecond}, {"Retry-After", time.Second}} {
		if n, err := strconv.ParseFloat(h.Get(header.name), 64); err == nil && n >= 0 {
			return new(time.Duration(min(n*float64(header.unit), float64(year))))
		}
	}
	if when, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return new(max(0, time.Until(when)))
	}
	return nil
}
