// Command runsamples runs the sample studies and writes their observations to the
// file that it is given.
package main

import (
	"context"
	"log"
	"os"

	"srmlab/ui/internal/action"
)

func main() {
	observations, err := action.RecordSamples(context.Background())
	if err == nil {
		err = os.WriteFile(os.Args[1], observations, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
