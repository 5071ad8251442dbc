package driver

import (
	"context"
	"errors"
)

func findJavaScript(context.Context, string) (Runtime, error) {
	return Runtime{}, errors.New("there is no driver")
}
