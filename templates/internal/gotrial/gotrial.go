// Package gotrial runs one function or optimizer of a study for one trial. It
// is compiled with the study's code, and may use only the standard library of
// Go 1.22.
//
// It speaks the line protocol of any program, but on the channel that
// ASSAY_CHANNEL names, and ends each line with "@" and the nanoseconds that the
// study's code took.
package gotrial

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
)

// served holds what can be run, by role and name.
var served = map[[2]string]func(*channel){}

// Serve runs what the program's two arguments name.
func Serve() {
	var from, to uintptr
	if _, err := fmt.Sscanf(os.Getenv("ASSAY_CHANNEL"), "%d,%d", &from, &to); err != nil || len(os.Args) != 3 {
		fail("this program is started by Assay")
	}
	served[[2]string(os.Args[1:])](&channel{in: bufio.NewReader(os.NewFile(from, "requests")), out: os.NewFile(to, "replies")})
}

func fail(message string) {
	fmt.Fprintln(os.Stderr, message)
	os.Exit(1)
}

// Function registers a function to minimise.
func Function[F func([]float64) float64 | func([]float64) (float64, error)](name string, f F) {
	eval, ok := any(f).(func([]float64) (float64, error))
	if plain, _ := any(f).(func([]float64) float64); !ok {
		eval = func(x []float64) (float64, error) { return plain(x), nil }
	}
	served[[2]string{"function", name}] = func(c *channel) {
		for {
			x := c.numbers()
			start := time.Now()
			score, err := eval(x)
			took := time.Since(start)
			if err != nil {
				fail(err.Error())
			}
			c.send(took, score)
		}
	}
}

// Optimizer registers an optimizer that takes no params.
func Optimizer(name string, minimize func(f func([]float64) float64, lower, upper []float64, r *rand.Rand)) {
	OptimizerWith(name, func(f func([]float64) float64, lower, upper []float64, r *rand.Rand, _ struct{}) {
		minimize(f, lower, upper, r)
	})
}

// OptimizerWith registers an optimizer that takes params.
func OptimizerWith[P any](name string, minimize func(f func([]float64) float64, lower, upper []float64, r *rand.Rand, params P)) {
	served[[2]string{"optimizer", name}] = func(c *channel) {
		var opening struct {
			Lower, Upper []float64
			Seed         int64
			Params       map[string]json.RawMessage
		}
		if err := json.Unmarshal(c.line(), &opening); err != nil {
			fail(err.Error())
		}
		params := decode[P](opening.Params)
		var turn sync.Mutex
		resumed := time.Now()
		minimize(func(x []float64) float64 {
			turn.Lock()
			defer turn.Unlock()
			c.send(time.Since(resumed), x...)
			score := c.numbers()[0]
			resumed = time.Now()
			return score
		}, opening.Lower, opening.Upper, rand.New(rand.NewPCG(uint64(opening.Seed), 0x9e3779b97f4a7c15)), params)
	}
}

// decode fills a struct from params, in which step_size may stand for StepSize.
func decode[P any](params map[string]json.RawMessage) (p P) {
	set := func(key string, value json.RawMessage) error {
		text, _ := json.Marshal(map[string]json.RawMessage{key: value}) // the value was read as JSON
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		return decoder.Decode(&p)
	}
	for key, value := range params {
		if err := set(key, value); err != nil && set(strings.ReplaceAll(key, "_", ""), value) != nil {
			fail(fmt.Sprintf("params do not fit the exported fields of %T: %v", p, err))
		}
	}
	return p
}

type channel struct {
	in  *bufio.Reader
	out *os.File
	buf []byte
}

// line returns the next request. The program ends with the channel.
func (c *channel) line() []byte {
	line, err := c.in.ReadBytes('\n')
	if err != nil {
		os.Exit(0)
	}
	return line
}

func (c *channel) numbers() []float64 {
	fields := bytes.Fields(c.line())
	numbers := make([]float64, len(fields))
	for i, field := range fields {
		numbers[i], _ = strconv.ParseFloat(string(field), 64) // Assay wrote it
	}
	return numbers
}

func (c *channel) send(took time.Duration, numbers ...float64) {
	line := c.buf[:0]
	for _, x := range numbers {
		line = append(strconv.AppendFloat(line, x, 'g', -1, 64), ' ')
	}
	c.buf = append(strconv.AppendInt(append(line, '@'), int64(took), 10), '\n')
	if _, err := c.out.Write(c.buf); err != nil {
		os.Exit(0)
	}
}
