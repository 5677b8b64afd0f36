// Command speed times us beside the peer, one after the other on the same cores, and prints
// Markdown tables. It needs Linux, and cores that do nothing else.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
)

var (
	data    = flag.String("data", os.Getenv("DROPOUT_TEST_DATA"), "the `folder` of public cohorts")
	python  = flag.String("python", "python3", "a Python with the peer's libraries")
	rscript = flag.String("rscript", "Rscript", "an R with glmnet")
	dropout = flag.String("dropout", "bin/dropout", "our `binary`")
	only    = flag.String("only", "", "a `regexp` that picks comparisons, such as wait/ or selection/uci")
)

// table is a kind of comparison. Each of its cases prints rows.
type table struct {
	name, header string
	cases        []comparison
}

type comparison struct {
	name string
	run  func(ctx context.Context, scratch string) error
}

func main() {
	flag.Parse()
	picked := regexp.MustCompile(*only)
	for _, t := range []table{waits(), selections(), shapes(), loneLearners(), lassoPaths(), paths(), scale(), events(), shards()} {
		started := false
		for _, c := range t.cases {
			if !picked.MatchString(t.name + "/" + c.name) {
				continue
			}
			if !started {
				fmt.Printf("\n%s\n%s\n", t.header, regexp.MustCompile(`[^|]+`).ReplaceAllString(t.header, "---"))
				started = true
			}
			if err := inScratch(c); err != nil {
				log.Fatalf("%s/%s: %v", t.name, c.name, err)
			}
		}
	}
}

func inScratch(c comparison) error {
	scratch, err := os.MkdirTemp("", "dropout-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	return c.run(context.Background(), scratch)
}
