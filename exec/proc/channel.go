package proc

import (
	"bytes"
	"fmt"
	"os"
)

const (
	smallRequest = 4 << 10 // fits an empty pipe on every system
	chunkSize    = 64 << 10
)

// A channel is Assay's end of the two pipes to a worker.
type channel struct {
	requests, replies *os.File
	unread            bytes.Buffer
	chunk             []byte
	ahead             chan received // a read in progress, begun during a send
	lingers           bool
}

// received is the result of one read into chunk.
type received struct {
	n   int
	err error
}

func (c *channel) read() received {
	if c.chunk == nil {
		c.chunk = make([]byte, chunkSize)
	}
	n, err := c.replies.Read(c.chunk)
	return received{n, err}
}

func (c *channel) keep(r received) error {
	c.ahead = nil
	c.unread.Write(c.chunk[:r.n])
	return r.err
}

// fill waits for more bytes.
func (c *channel) fill() error {
	if c.ahead != nil {
		return c.keep(<-c.ahead)
	}
	if c.lingers {
		c.linger()
	}
	return c.keep(c.read())
}

func (c *channel) send(data []byte, lim Limits) error {
	if len(data) <= smallRequest {
		_, err := c.requests.Write(data)
		return err
	}
	sent := make(chan error, 1)
	go func() {
		_, err := c.requests.Write(data)
		sent <- err
	}()
	for {
		if c.ahead == nil {
			ahead := make(chan received, 1)
			c.ahead = ahead
			go func() { ahead <- c.read() }()
		}
		select {
		case err := <-sent:
			return err
		case r := <-c.ahead:
			if c.keep(r) != nil {
				return <-sent // the next read meets the error again
			}
			if lim.Output > 0 && int64(c.unread.Len()) > lim.Output+int64(len("\r\n")) {
				return flooded(lim)
			}
		}
	}
}

func (c *channel) readLine(lim Limits) ([]byte, error) {
	for searched := 0; ; {
		line := c.unread.Bytes()
		at := bytes.IndexByte(line[searched:], '\n')
		if at >= 0 {
			line = c.unread.Next(searched + at + 1)[:searched+at]
		}
		searched = len(line)
		line = bytes.TrimSuffix(line, []byte("\r"))
		if lim.Output > 0 && int64(len(line)) > lim.Output {
			return nil, flooded(lim)
		}
		if at >= 0 {
			return bytes.Clone(line), nil
		}
		if err := c.fill(); err != nil {
			return nil, err
		}
	}
}

func (c *channel) readFull(n int64, lim Limits) ([]byte, error) {
	switch {
	case n < 0:
		return nil, &Failure{Cause: Crash, Message: fmt.Sprintf("announced a reply of %d bytes", n)}
	case lim.Output > 0 && n > lim.Output:
		return nil, flooded(lim)
	}
	for int64(c.unread.Len()) < n {
		if err := c.fill(); err != nil {
			return nil, err
		}
	}
	return bytes.Clone(c.unread.Next(int(n))), nil
}
