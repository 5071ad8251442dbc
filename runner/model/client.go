package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"srmlab/cube"
	"srmlab/cube/lazy"
)

// Defaults and limits of a request.
const (
	DefaultTimeout = 5 * time.Minute
	maxRetries     = 10
	maxTokens      = 1_000_000
	firstPause     = 500 * time.Millisecond
	longestPause   = 30 * time.Second
	// failuresBeforeStop requests in a row, each with its retries, mean that the server is not coming back.
	failuresBeforeStop = 3
)

// Settings say which model to ask, and how.
type Settings struct {
	Model string
	// Temperature and MaxTokens are left to the server if they are nil and 0.
	Temperature *float64
	MaxTokens   int
	// Timeout bounds one attempt, and Retries counts those after the first.
	Timeout time.Duration
	Retries int
}

// Check refuses settings that no server takes.
func (s Settings) Check() error {
	switch {
	case s.Temperature != nil && !(*s.Temperature >= 0 && *s.Temperature <= 2):
		return errors.New("--temperature must be from 0 to 2")
	case s.MaxTokens < 0 || s.MaxTokens > maxTokens:
		return fmt.Errorf("--max-tokens must be from 1 to %d", maxTokens)
	case s.Retries < 0 || s.Retries > maxRetries:
		return fmt.Errorf("--retries must be from 0 to %d", maxRetries)
	}
	return nil
}

// Client asks one model, a request at a time.
type Client struct {
	*Endpoint
	Settings
	// Tell, if set, hears why the client waits.
	Tell     func(string)
	failures int
}

// Ask sends one prompt. The exchange that it returns says how that ended, and has no credential in it.
// An error means that asking again is futile, as with a wrong key; unless ctx has ended, the exchange then has the error too.
func (c *Client) Ask(ctx context.Context, prompt string, seed int) (x cube.Exchange, err error) {
	x = cube.Exchange{
		Asked: time.Now(), Endpoint: c.String(), Model: c.Hide(c.Model), Prompt: c.Hide(prompt),
		Temperature: c.Temperature, MaxTokens: c.MaxTokens, Seed: seed,
	}
	defer func() { x.Elapsed = time.Since(x.Asked) }()
	for {
		x.Attempts++
		response, failed := c.attempt(ctx, x.Prompt, seed)
		switch {
		case failed == nil:
			c.failures = 0
			c.read(response, &x)
			return x, nil
		case ctx.Err() != nil:
			return x, ctx.Err()
		case !failed.passing || x.Attempts > c.Retries:
			return x, c.giveUp(failed, &x)
		}
		pause := min(firstPause<<(x.Attempts-1), longestPause)
		pause -= rand.N(pause / 4)
		if failed.wait != nil {
			pause = *failed.wait
		}
		if c.Tell != nil {
			c.Tell(fmt.Sprintf("%s; asking again in %s", failed.cause, pause.Round(100*time.Millisecond)))
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return x, ctx.Err()
		}
	}
}

func (c *Client) giveUp(f *failure, x *cube.Exchange) error {
	if x.Status, x.Detail = f.status, f.cause; x.Attempts > 1 {
		x.Detail += fmt.Sprintf(", after %d attempts", x.Attempts)
	}
	if f.advice != "" {
		x.Detail += "; " + f.advice
	}
	if c.failures++; x.Status.Answered() {
		c.failures = 0
	}
	switch {
	case f.final:
		return errors.New(x.Detail)
	case c.failures >= failuresBeforeStop:
		return fmt.Errorf("%d requests in a row have failed; the last: %s", c.failures, x.Detail)
	}
	return nil
}

func (c *Client) attempt(ctx context.Context, prompt string, seed int) (openai.ChatCompletionResponse, *failure) {
	limit := cmp.Or(c.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	line := &line{Client: c}
	config := openai.DefaultConfig(c.key)
	config.BaseURL, config.HTTPClient = "", line
	// The line adds the model and the settings. The library would judge them by OpenAI's names, and leave out a temperature of 0.
	response, err := openai.NewClientWithConfig(config).CreateChatCompletion(ctx, openai.ChatCompletionRequest{
		Messages: []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleUser, Content: prompt}}, Seed: &seed,
	})
	switch {
	case err != nil && ctx.Err() != nil:
		return response, &failure{status: cube.Failed, cause: fmt.Sprintf("%s gave no reply within %s", c, limit), advice: "raise --request-timeout, or lower --max-tokens", passing: true}
	case err != nil || len(response.Choices) == 0:
		return response, line.failure(err)
	}
	return response, nil
}

func (c *Client) read(response openai.ChatCompletionResponse, x *cube.Exchange) {
	choice := response.Choices[0]
	text := choice.Message.Content
	for _, part := range choice.Message.MultiContent {
		text += part.Text
	}
	x.Reply, x.PromptTokens, x.ReplyTokens = c.Hide(text), response.Usage.PromptTokens, response.Usage.CompletionTokens
	switch empty := Answer(x.Reply) == ""; {
	case choice.Message.Refusal != "":
		x.Status, x.Detail = cube.Refused, "the model refused: "+c.excerpt(choice.Message.Refusal)
	case choice.FinishReason == openai.FinishReasonContentFilter:
		x.Status, x.Detail = cube.Filtered, "the server's content filter ended the reply"
	case choice.FinishReason == openai.FinishReasonLength && empty:
		x.Status, x.Detail = cube.CutOff, "the tokens ran out before the answer began; raise --max-tokens or the server's context"
	case choice.FinishReason == openai.FinishReasonLength:
		x.Status, x.Detail = cube.CutOff, "the reply was cut off; raise --max-tokens or the server's context"
	case empty:
		x.Status, x.Detail = cube.Empty, "the reply was empty"
	default:
		x.Status = cube.Complete
	}
}

// Some chat templates open the thought themselves, so that a reply has only its end.
var thought = lazy.Regexp(`(?s)^\s*<think(?:ing)?>.*?(?:</think(?:ing)?>|$)|^(?:.*?\n)??</think>[ \t\r]*(?:\n|$)`)

// Answer returns a reply without the reasoning before it, or "" if there is nothing else.
func Answer(reply string) string {
	if at := thought().FindStringIndex(reply); at != nil {
		reply = strings.TrimLeft(reply[at[1]:], "\r\n")
	}
	if strings.TrimSpace(reply) == "" {
		return ""
	}
	return reply
}
