package driver

import (
	"context"
	"errors"
)

func findJava(context.Context, string) (Runtime, error) {
	return Runtime{}, errors.New("there is no driver")
}
