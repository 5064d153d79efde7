package request

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// maxIdle is below the time after which servers close an idle connection. No
	// request is sent twice, so one that the server drops always counts as failed.
	maxIdle   = 500 * time.Millisecond
	maxHeader = 1 << 20
	// longRequest fits a socket's buffers. A longer one is sent while the answer is
	// read, since a server that answers as it reads waits for its answer to be taken.
	longRequest = 16 << 10
)

// A Client sends requests to one server over HTTP/1.1, and is safe for concurrent use.
// It follows no redirect and knows no proxy. net/http writes each request once and
// reads the answers; its Transport would take the processor from the server.
type Client struct {
	address string
	timeout time.Duration
	calls   []call
	upTo    []float64 // the weights, summed

	mu     sync.Mutex
	idle   []*conn // the last used is last
	closed bool
}

type call struct {
	Request
	http   *http.Request
	wire   []byte
	sample *sample
}

type conn struct {
	net.Conn
	limit  io.LimitedReader
	reader *bufio.Reader
	used   time.Time
	sent   chan error // the end of sending a long request; nil for a short one
}

// NewClient returns a client of a port of 127.0.0.1, for requests that Read returned.
// The timeout bounds one request, to the last byte of its answer.
func NewClient(port int, requests []Request, timeout time.Duration) (*Client, error) {
	if len(requests) == 0 {
		return nil, fmt.Errorf("there is no [[request]] to send")
	}
	c := &Client{address: fmt.Sprint("127.0.0.1:", port), timeout: timeout}
	sum := 0.0
	for _, r := range requests {
		call, err := r.prepare(c.address)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r, err)
		}
		call.sample = &sample{share: int64(len(requests))}
		if r.Weight == nil {
			sum++
		} else {
			sum += *r.Weight
		}
		c.calls, c.upTo = append(c.calls, call), append(c.upTo, sum)
	}
	return c, nil
}

func (r Request) prepare(address string) (call, error) {
	if r.BodyFile != "" {
		return call{}, fmt.Errorf("%s was not read", r.BodyFile)
	}
	target, err := r.target()
	if err != nil {
		return call{}, err
	}
	h, err := http.NewRequest(r.method(), "http://"+address, strings.NewReader(r.Body))
	if err != nil {
		return call{}, err
	}
	h.URL = target
	for name, value := range r.Headers {
		if h.Header.Set(name, value); strings.EqualFold(name, "Host") {
			h.Host = value
		}
	}
	h.Close = strings.EqualFold(h.Header.Get("Connection"), "close")
	var wire bytes.Buffer
	err = h.Write(&wire)
	return call{Request: r, http: h, wire: wire.Bytes()}, err
}

// Do sends a request, chosen by weight, and reads its answer to the end. A wrong
// status is an error. It is the operation of drive.Run.
func (c *Client) Do(client int, n int64) error {
	call := &c.calls[c.choose(client, n)]
	status, err := c.send(call, func(status int, body io.Reader) error {
		if !call.Accepts(status) {
			return discard(body)
		}
		return call.sample.read(body)
	})
	if err == nil && !call.Accepts(status) {
		err = fmt.Errorf("%s: status %d", call, status)
	}
	return err
}

// choose steps by the golden ratio, so that even a short turn has the weights' mix.
func (c *Client) choose(client int, n int64) int {
	at := uint64(n)*0x9E3779B97F4A7C15 + uint64(client)*0x6A09E667F3BCC909
	i, _ := slices.BinarySearch(c.upTo, float64(at>>11)/(1<<53)*c.upTo[len(c.upTo)-1])
	return i
}

// Fetch sends request i, and returns its answer whatever the status.
func (c *Client) Fetch(i int) (status int, body []byte, err error) {
	status, err = c.send(&c.calls[i], func(_ int, r io.Reader) (err error) {
		if body, err = io.ReadAll(io.LimitReader(r, MaxBody+1)); len(body) > MaxBody {
			return fmt.Errorf("the answer passes %d MB", MaxBody>>20)
		}
		return err
	})
	return status, body, err
}

func (c *Client) send(call *call, read func(status int, body io.Reader) error) (int, error) {
	now := time.Now()
	k, err := c.take(now)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", call, plain(err))
	}
	answer, err := k.exchange(call, now.Add(c.timeout))
	if err == nil {
		if err = read(answer.StatusCode, answer.Body); err == nil {
			err = answer.Body.Close() // after an error this would read on
		}
	}
	if err != nil {
		_ = k.Close()
		return 0, fmt.Errorf("%s: %w", call, plain(err))
	}
	if answer.Close || call.http.Close || k.reader.Buffered() > 0 || !k.finish() {
		_ = k.Close()
	} else {
		c.put(k)
	}
	return answer.StatusCode, nil
}

// plain drops the ports from an error, since they differ in every round.
func plain(err error) error {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Err
	}
	return err
}

func (k *conn) exchange(call *call, deadline time.Time) (*http.Response, error) {
	if err := k.SetDeadline(deadline); err != nil {
		return nil, err
	}
	k.sent = nil
	if len(call.wire) > longRequest {
		sent := make(chan error, 1)
		k.sent = sent
		go func() {
			_, err := k.Write(call.wire)
			sent <- err
		}()
		return k.answer(call)
	}
	_, unsent := k.Write(call.wire)
	answer, err := k.answer(call)
	if err != nil {
		return nil, cmp.Or(unsent, err)
	}
	answer.Close = answer.Close || unsent != nil
	return answer, nil
}

// answer reads the head of the final answer.
func (k *conn) answer(call *call) (*http.Response, error) {
	k.limit.N = maxHeader
	for {
		answer, err := http.ReadResponse(k.reader, call.http)
		if err != nil {
			return nil, err
		}
		if answer.StatusCode >= http.StatusOK || answer.StatusCode == http.StatusSwitchingProtocols {
			k.limit.N = math.MaxInt64
			answer.Close = answer.Close || answer.StatusCode < http.StatusOK
			return answer, nil
		}
	}
}

// finish reports whether all of the request was sent, once its answer is read. A
// server may answer before it has read a long body, and what is left is not waited for.
func (k *conn) finish() bool {
	if k.sent == nil {
		return true
	}
	return k.SetWriteDeadline(time.Now()) == nil && <-k.sent == nil
}

func (c *Client) take(now time.Time) (k *conn, err error) {
	c.mu.Lock()
	for len(c.idle) > 0 && now.Sub(c.idle[0].used) > maxIdle {
		_ = c.idle[0].Close()
		c.idle = c.idle[1:]
	}
	if last := len(c.idle) - 1; last >= 0 {
		k, c.idle = c.idle[last], c.idle[:last]
	}
	c.mu.Unlock()
	if k != nil {
		return k, nil
	}
	k = new(conn)
	if k.Conn, err = net.DialTimeout("tcp4", c.address, c.timeout); err != nil {
		return nil, err
	}
	k.limit.R = k.Conn
	k.reader = bufio.NewReader(&k.limit)
	return k, nil
}

func (c *Client) put(k *conn) {
	k.used = time.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		_ = k.Close()
		return
	}
	c.idle = append(c.idle, k)
}

// Close closes the idle connections, and the others as their requests end.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, k := range c.idle {
		_ = k.Close()
	}
	c.idle, c.closed = nil, true
}
